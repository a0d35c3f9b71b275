"""A trade's notation, compiled together with the common one."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from quoting.trades.notation import Notation, Rule, Source, Specification
from quoting.trades.packs import COMMON, Pack
from quoting.workshop.words import category_key, fold, singular

WORD_START, WORD_END = "(?<![a-z0-9])", "(?![a-z0-9])"


class Found(NamedTuple):
    key: str  # of a specification
    text: str  # its value, not yet parsed
    start: int
    end: int


class Patterns:
    def __init__(self, pack: Pack | None) -> None:
        common, own = COMMON.notation, pack.notation if pack else Notation()
        self._fragments = common.fragments | {
            name: "|".join(filter(None, (common.fragments.get(name), pattern)))
            for name, pattern in own.fragments.items()
        }
        self._rewrites = [
            (re.compile(self._expanded(pattern)), replacement)
            for pattern, replacement in (*common.rewrite, *own.rewrite)
        ]
        self.rules = [
            (rule, self.compile(f"(?:{rule.after})({rule.match})"))
            # Common rules first set aside what is no size, and last read what the pack has not.
            for rule in sorted(
                (*common.rule, *own.rule), key=lambda r: r in common.rule and bool(r.sets)
            )
        ]
        self.specifications = _merged(common, own)
        self.mentions = {
            key: self.compile(each.mentioned_by)
            for key, each in self.specifications.items()
            if each.mentioned_by
        }
        self.common = {each.key for each in common.specification}
        self.assumptions = own.assume
        self.parts = {category_key(names.category): names for names in own.part}
        self.brands, self.machines = (
            frozenset(form for word in names.split() for form in (word, singular(word)))
            for names in (own.brands, own.machines)
        )
        self.makes = self.brands | self.machines
        self._tables: dict[tuple[str, str], tuple[re.Pattern[str], list[str]] | None] = {}

    def compile(self, pattern: str) -> re.Pattern[str]:
        return re.compile(f"{WORD_START}(?:{self._expanded(pattern)}){WORD_END}")

    def normalise(self, text: str) -> str:
        """The text as patterns expect it."""
        text = fold(text)
        for pattern, replacement in self._rewrites:
            text = pattern.sub(replacement, text)
        return text.strip()

    def rules_for(self, category: str | None) -> list[tuple[Rule, re.Pattern[str]]]:
        """The rules for the labels of a category; with None, those for a message."""
        if category is None:
            return [(rule, pattern) for rule, pattern in self.rules if rule.only != "label"]
        return [
            (rule, pattern)
            for rule, pattern in self.rules
            if rule.only != "message"
            and (not rule.categories or category in map(category_key, rule.categories))
        ]

    def named_values(self, key: str, text: str, table: Source | str) -> Iterator[Found]:
        """The values of one specification that the text names. `table` may be "otherwise"."""
        if (key, table) not in self._tables:
            self._tables[key, table] = self._table(self.specifications[key], table)
        if compiled := self._tables[key, table]:
            pattern, values = compiled
            for match in pattern.finditer(text):
                yield Found(key, values[(match.lastindex or 1) - 1], *match.span())

    def _table(
        self, specification: Specification, table: str
    ) -> tuple[re.Pattern[str], list[str]] | None:
        tables: Mapping[str, list[dict[str, str]]] = {
            "label": [specification.values, specification.on_labels],
            "message": [specification.values, specification.in_messages],
            "otherwise": [specification.otherwise],
        }
        pairs = [pair for each in tables[table] for pair in each.items()]
        pattern = "|".join(f"({spelling})" for _value, spelling in pairs)
        return (self.compile(pattern), [value for value, _spelling in pairs]) if pairs else None

    def _expanded(self, pattern: str) -> str:
        return re.sub(
            r"<([a-z_]+)>", lambda name: f"(?:{self._expanded(self._fragments[name[1]])})", pattern
        )


@cache
def patterns_of(pack: Pack | None) -> Patterns:
    return Patterns(pack)


def blanked(text: str, found: Iterable[Found]) -> str:
    """The text with spaces where these were found, so that its places stay the same."""
    for _key, _value, start, end in found:
        text = text[:start] + " " * (end - start) + text[end:]
    return text


def _merged(common: Notation, own: Notation) -> dict[str, Specification]:
    """The specifications by key. A pack's overrides only the fields that it states."""
    merged = {each.key: each for each in common.specification}
    for each in own.specification:
        stated = {name: getattr(each, name) for name in each.model_fields_set}
        merged[each.key] = merged.get(each.key, each).model_copy(update=stated)
    return merged
