"""The steps of text handling that `quoting` and `brain` share, in plain Python.

Search terms and lessons' file names are stored as these give them: a change needs a migration.
"""

from functools import lru_cache

import Stemmer
from anyascii import anyascii


@lru_cache(maxsize=16_384)
def lower_ascii(word: str) -> str:
    """Spells out whatever is not ASCII, even a pictogram."""
    return anyascii(word).lower()


def snowball_stem(word: str) -> str:
    """In French. Each call has its own stemmer, which is cheap, since one is not thread-safe."""
    return str(Stemmer.Stemmer("french", maxCacheSize=0).stemWord(word))


def single_spaced(text: str) -> str:
    """On one line, with one space between words."""
    return " ".join(text.split())
