"""Recognising a table's columns by their headings. Each kind of table gives its own words."""

import re
from collections.abc import Mapping, Sequence

from quoting.workshop.words import singular, words

UNUSED = ""  # as a field, it keeps a column from being taken for a later one
_IGNORED = {"euros", "eur", "ht", "h", "t", "d", "de", "du", "en", "excl", "vat"}
_BEFORE_TAX = re.compile(r"\b(?:hors|excl) (?:taxes?|tva|vat)\b")  # which names no tax


def heading_key(heading: str) -> str:
    """The heading as one word, without plurals, linking words, euros or « HT »."""
    return "".join(singular(word) for word in words(heading) if word not in _IGNORED)


class Vocabulary:
    """Names each field by whole `headings`, between commas, or by `keywords`, between spaces.

    A keyword counts anywhere in a heading. Whole headings come first, then the order given.
    """

    def __init__(
        self, headings: Mapping[str, str] | None = None, keywords: Mapping[str, str] | None = None
    ) -> None:
        self.by_heading = {
            heading_key(heading): field
            for field, known in (headings or {}).items()
            for heading in known.split(",")
        }
        self._keywords = {
            field: set(map(singular, known.split())) for field, known in (keywords or {}).items()
        }

    def candidates(self, heading: str) -> list[str]:
        """Every field that the heading may name, the likeliest first."""
        whole = self.by_heading.get(heading_key(heading))
        found = [] if whole is None else [whole]
        if self._keywords:
            said = set(map(singular, _BEFORE_TAX.sub("", " ".join(words(heading))).split()))
            found += [field for field, known in self._keywords.items() if said & known]
        return found

    def field(self, heading: str) -> str:
        return next(iter(self.candidates(heading)), UNUSED)

    def fields(self, header: Sequence[str]) -> list[str]:
        """One for each column."""
        return list(map(self.field, header))

    def recognised(self, header: Sequence[str]) -> set[str]:
        return set(self.fields(header)) - {UNUSED}

    def places(self, header: Sequence[str]) -> dict[str, int]:
        """The fields that exactly one heading names, with their places."""
        fields = self.fields(header)
        return {field: at for at, field in enumerate(fields) if field and fields.count(field) == 1}
