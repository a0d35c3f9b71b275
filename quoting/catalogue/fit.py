"""Fit: the owner's vocabulary for what must match, read alike in labels and in messages."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from quoting.workshop.configuration import Configuration
from quoting.workshop.sections import Fit
from quoting.workshop.words import Phrase, category_key, words

# In `26x2.20 x1`, the last x would make a size of the decimals.
_PACK_AFTER_A_SIZE = re.compile(r"(?<=\d[.,]\d\d) [xX](?= ?\d{1,3}\b(?![.,]))")

Stated = dict[str, set[str]]  # values by fit key


class FitMatch(NamedTuple):
    fit: str
    value: str
    start: int
    end: int


class FitReader:
    def __init__(self, fits: Iterable[Fit]) -> None:
        self._by_first_word: dict[str, list[tuple[Phrase, str, str]]] = defaultdict(list)
        self._by_category: dict[str, list[Fit]] = defaultdict(list)
        self._phrases: dict[tuple[str, str], list[Phrase]] = defaultdict(list)
        self._shapes: dict[tuple[Phrase, str], set[str]] = defaultdict(set)
        self.values_in = lru_cache(maxsize=4096)(self._values_in)  # the same labels keep coming
        for fit in fits:
            for key in set(map(category_key, fit.categories)):
                self._by_category[key].append(fit)
            for value, spellings in fit.values.items():
                for phrase in map(words, spellings):
                    self._by_first_word[phrase[0]].append((phrase, fit.key, value))
                    self._phrases[fit.key, value].append(phrase)
                    for place, word in enumerate(phrase):
                        if word.isdigit():
                            shape = (*phrase[:place], "#", *phrase[place + 1 :])
                            self._shapes[shape, fit.key].add(word)

    def for_category(self, key: str) -> list[Fit]:
        return self._by_category.get(key, [])

    def phrases(self, fit: str, value: str) -> list[Phrase]:
        return self._phrases[fit, value]

    def find(self, text: Phrase) -> list[FitMatch]:
        """Every match, except one inside a longer one: `iPhone 12 Pro` is not `iPhone 12`."""
        found = [
            FitMatch(fit, value, start, start + len(phrase))
            for start, word in enumerate(text)
            for phrase, fit, value in self._by_first_word.get(word, ())
            if text[start : start + len(phrase)] == phrase
        ]
        return [
            match
            for match in found
            if not any(
                other.fit == match.fit
                and other.start <= match.start
                and match.end <= other.end
                and other.end - other.start > match.end - match.start
                for other in found
            )
        ]

    def _values_in(self, label: str) -> Stated:
        values: Stated = {}
        for match in self.find(words(_PACK_AFTER_A_SIZE.sub("", label))):
            values.setdefault(match.fit, set()).add(match.value)
        return values

    def unlisted(self, text: Phrase) -> list[FitMatch]:
        """Values that the owner did not list, such as `700x23` beside `700x25` and `700x28`."""
        listed = {(m.fit, place) for m in self.find(text) for place in range(m.start, m.end)}
        found = []
        for place, word in enumerate(text):
            if not word.isdigit():
                continue
            for (shape, fit), numbers in self._shapes.items():
                start = place - shape.index("#")
                end = start + len(shape)
                if (
                    len(numbers) > 1
                    and start >= 0
                    and (*text[start:place], "#", *text[place + 1 : end]) == shape
                    and (fit, place) not in listed
                    and text[start - 1 : start] != ("x",)  # the second half of a size
                    and len(word) in map(len, numbers)
                ):
                    found.append(FitMatch(fit, " ".join(text[start:end]), start, end))
        return found

    def contradictions(self, category: str, label: str, stated: Stated) -> list[str]:
        """The fits for which the label gives values, none of them the customer's."""
        labelled = self.values_in(label)
        return [
            fit.key
            for fit in self.for_category(category)
            if fit.key in stated
            and fit.key in labelled
            and stated[fit.key].isdisjoint(labelled[fit.key])
        ]


@lru_cache(maxsize=8)
def fit_reader(config: Configuration) -> FitReader:
    return FitReader(config.fit)
