"""Fit: the owner's vocabulary for what must match, read alike in labels and in messages."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from quoting.workshop.configuration import Configuration
from quoting.workshop.sections import Fit
from quoting.workshop.words import WORD, Phrase, category_key, fold, singular, words

# In `26x2.20 x1`, the last x would make a size of the decimals.
_PACK_AFTER_A_SIZE = re.compile(r"(?<=\d[.,]\d\d) [xX](?= ?\d{1,3}\b(?![.,]))")
_PLUS_AFTER_A_NAME = re.compile(r"(?<=\d)\+(?! ?\d|\w)")
_EDITIONS = frozenset("pro max plus mini ultra lite".split())
_SHORT_WORDS = frozenset(
    "ai an ar as at au av ca ce de du en es et go gb hs if il in is it je la le ma me mi my ne ni "
    "no of ok on or ou pa pb sa se si so to un va cb ds pr".split()
)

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
        self._of_names: set[str] = set()  # the fits whose values are like `Model 3`
        self.values_in = lru_cache(maxsize=8192)(self._values_in)  # the same labels keep coming
        for fit in fits:
            for key in set(map(category_key, fit.categories)):
                self._by_category[key].append(fit)
            for value, spellings in fit.values.items():
                for spelling in spellings:
                    phrase, bare = words(spelling), _singulars(words(with_plus(spelling)))
                    self._by_first_word[bare[0]].append((bare, fit.key, value))
                    self._phrases[fit.key, value].append(phrase)
                    if _is_a_name(phrase):
                        self._of_names.add(fit.key)
                    for place, word in enumerate(phrase):
                        if word.isdigit():
                            shape = (*bare[:place], "#", *bare[place + 1 :])
                            self._shapes[shape, fit.key].add(word)

    def for_category(self, key: str) -> list[Fit]:
        return self._by_category.get(key, [])

    def phrases(self, fit: str, value: str) -> list[Phrase]:
        return self._phrases[fit, value]

    def find(self, text: Phrase) -> list[FitMatch]:
        """Every match, except one inside a longer one: `iPhone 12 Pro` is not `iPhone 12`."""
        text = _singulars(text)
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
        label = with_plus(_PACK_AFTER_A_SIZE.sub("", label))
        matches = self.find(text := words(label))
        glued = _glued(label) if any(match.fit in self._of_names for match in matches) else ()
        for match in matches:
            if not self.runs_on(match, text, glued):
                values.setdefault(match.fit, set()).add(match.value)
        return values

    def runs_on(self, match: FitMatch, text: Phrase, glued: Container[int]) -> bool:
        """The name goes on, so it is another's: `Model 3 Max` and `Model 3s` are not `Model 3`."""
        if match.fit not in self._of_names or match.end == len(text):
            return False
        word = text[match.end]
        is_initials = len(word) == 2 and word not in _SHORT_WORDS
        return word.isalpha() and (word in _EDITIONS or is_initials or match.end in glued)

    def unlisted(self, text: Phrase) -> list[FitMatch]:
        """Values that the owner did not list, such as `700x23` beside `700x25` and `700x28`."""
        listed = {(m.fit, place) for m in self.find(text) for place in range(m.start, m.end)}
        found, bare = [], _singulars(text)
        for place, word in enumerate(text):
            if not word.isdigit():
                continue
            for (shape, fit), numbers in self._shapes.items():
                start = place - shape.index("#")
                end = start + len(shape)
                if (
                    len(numbers) > 1
                    and start >= 0
                    and (*bare[start:place], "#", *bare[place + 1 : end]) == shape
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


def with_plus(text: str) -> str:
    """Words have no signs, and `Model 3+` must not become `Model 3`."""
    return _PLUS_AFTER_A_NAME.sub(" plus ", text)


def _singulars(text: Phrase) -> Phrase:
    """People write « 9 vitesse »."""
    return tuple(map(singular, text))


def _is_a_name(phrase: Phrase) -> bool:
    first = phrase[0]
    return first.isalpha() and first not in _SHORT_WORDS and any(map(str.isdigit, phrase))


def _glued(label: str) -> set[int]:
    """The places of the words that have no space before them."""
    pairs = enumerate(pairwise(WORD.finditer(fold(label))), start=1)
    return {place for place, (before, word) in pairs if before.end() == word.start()}


@lru_cache(maxsize=8)
def fit_reader(config: Configuration) -> FitReader:
    return FitReader(config.fit)
