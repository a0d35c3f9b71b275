"""Comparing French texts regardless of case, accents, punctuation and inflection."""

import re
import unicodedata
from functools import lru_cache

from plaintext import lower_ascii, snowball_stem

WORD = re.compile(r"[^\W\d_]+|\d+")
_STOP_WORDS = frozenset(
    """a ai au aux avec c ca ce ces cet cette d dans de des du elle en est et il j je l la le les
    lui m ma me mes mon n ne nous on ou par pas pour qu que qui s sa se ses son sont suis sur t
    un une vos votre vous y bonjour bonsoir merci svp cordialement
    an and for hello i is it my of please thanks the to""".split()
)


def unicode_words(text: str) -> list[str]:
    """The words in lower-case ASCII, split first so that no sign (€, ×) becomes a word."""
    return [lower_ascii(word) for word in WORD.findall(unicodedata.normalize("NFKC", text))]


def normalised(text: str) -> str:
    return " ".join(unicode_words(text))


def has_meaning(word: str) -> bool:
    return lower_ascii(word) not in _STOP_WORDS


@lru_cache(maxsize=16_384)
def base_form(word: str) -> str:
    """The word's stem, which its plural, feminine and verb forms share."""
    # Snowball leaves the ending of « sautent », and that of « voilées » once its accent is gone.
    singular = re.sub(r"(?<=\w{3})(?:(?<=e)es?|(?<=\w{4})ents?|[sx])$", "", lower_ascii(word))
    return snowball_stem(singular)


def stems(text: str) -> list[str]:
    return [base_form(word) for word in unicode_words(text) if word not in _STOP_WORDS]
