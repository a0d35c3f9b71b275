"""The words of the catalogue: what is indexed, and what a misspelt word may have meant."""

from collections import Counter
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Any

import Stemmer
from rapidfuzz import process
from rapidfuzz.distance import OSA

from quoting.catalogue.offers import Row
from quoting.workshop.words import INCH, Phrase, category_key, singular, words

_FRENCH = Stemmer.Stemmer("french", 0)


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    return "zzinch" if word == INCH else str(_FRENCH.stemWord(singular(word)))


@lru_cache(maxsize=4096)
def category_term(key: str) -> str:
    """A word that no label holds, so that the index can filter as well as search."""
    return "zzc" + "".join(filter(str.isalnum, key))


def head_term(word: str) -> str:
    return "zzh" + singular(word)


def head(label: Phrase) -> str:
    """What the part is: in French, the first real word of its label."""
    return next((singular(word) for word in label if len(word) > 2 and word.isalpha()), "")


def respell(word: str, known: Collection[str]) -> list[str]:
    """The known words nearest to a misspelt one. Short words are too easily another word."""
    if len(word) < 4 or not word.isalpha():
        return []
    slips = 1 if len(word) < 8 else 2
    near = process.extract(word, known, scorer=OSA.distance, score_cutoff=slips, limit=3)
    return [choice for choice, distance, _ in near if distance == near[0][1]]


class LexiconBuilder:
    """Gives each row its index terms, and remembers the list's vocabulary on the way."""

    def __init__(self) -> None:
        self._words: Counter[str] = Counter()
        self._heads: set[str] = set()
        self._categories: set[str] = set()

    def index_terms(self, row: Row) -> str:
        label = words(row.label)
        found, first = (*label, *words(f"{row.category} {row.reference}")), head(label)
        self._words.update(found)
        self._heads.add(first)
        self._categories.add(row.category)
        filters = (category_term(category_key(row.category)), head_term(first))
        return " ".join((*map(stem, found), *filters))

    def document(self) -> dict[str, Any]:
        return {
            "words": {word: count for word, count in self._words.items() if word.isalpha()},
            "heads": sorted(self._heads - {""}),
            "categories": sorted(self._categories - {""}),
        }


class Lexicon:
    def __init__(self, documents: Iterable[dict[str, Any]]) -> None:
        self.heads: set[str] = set()
        self.categories: dict[str, str] = {}  # names by category_key
        self._stem_counts: Counter[str] = Counter()
        spellings: set[str] = set()
        for document in documents:
            self.heads.update(document["heads"])
            self.categories |= {category_key(name): name for name in document["categories"]}
            for word, count in document["words"].items():
                spellings.add(singular(word))
                self._stem_counts[stem(word)] += count
        self._spellings = sorted(spellings)

    def frequency(self, word: str) -> int:
        return self._stem_counts[stem(word)]

    def holds(self, word: str) -> bool:
        return not word.isalpha() or stem(word) in self._stem_counts

    def meanings(self, word: str) -> tuple[str, ...]:
        """The index terms that a typed word may stand for: itself, a correction or a completion."""
        if self.holds(word):
            return (stem(word),)
        near = respell(singular(word), self._spellings)
        if len(word) >= 3:
            near += [known for known in self._spellings if known.startswith(word)][:5]
        return tuple(dict.fromkeys(map(stem, near)))
