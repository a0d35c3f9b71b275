"""Comparing French texts regardless of case, accents, punctuation and inflection."""

import re
import unicodedata
from functools import lru_cache

import Stemmer
from anyascii import anyascii

WORD = re.compile(r"[^\W\d_]+|\d+")
_EMPTY_WORDS = frozenset(
    """a ai au aux avec c ca ce ces cet cette d dans de des du elle en est et il j je l la le les
    lui m ma me mes mon n ne nous on ou par pas pour qu que qui s sa se ses son sont suis sur t
    un une vos votre vous y bonjour bonsoir merci svp cordialement
    an and for hello i is it my of please thanks the to""".split()
)


@lru_cache(maxsize=16_384)
def fold(word: str) -> str:
    return anyascii(word).lower()


def words(text: str) -> list[str]:
    return [fold(word) for word in WORD.findall(unicodedata.normalize("NFKC", text))]


def normalised(text: str) -> str:
    return " ".join(words(text))


def has_meaning(word: str) -> bool:
    return fold(word) not in _EMPTY_WORDS


@lru_cache(maxsize=16_384)
def stem(word: str) -> str:
    # Snowball leaves the ending of « sautent », and that of « voilées » once its accent is gone.
    singular = re.sub(r"(?<=\w{3})(?:(?<=e)es?|(?<=\w{4})ents?|[sx])$", "", fold(word))
    return str(Stemmer.Stemmer("french").stemWord(singular))  # a stemmer is not thread-safe


def stems(text: str) -> list[str]:
    return [stem(word) for word in words(text) if word not in _EMPTY_WORDS]


def one_line(text: str) -> str:
    return " ".join(text.split())
