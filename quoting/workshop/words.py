"""How the owner's vocabulary, part labels and customers' messages are cut into words."""

import re
from functools import lru_cache

from anyascii import anyascii

INCH = '"'
# Runs of letters, runs of digits, and the inch sign, which is a quote mark after a digit.
WORD = re.compile(r"""[a-z]+|[0-9]+|(?<=[0-9]) ?(?:"|'')""")
_SYMBOLS = str.maketrans({"×": "x", "«": " ", "»": " ", "€": " euros "})
_PICTOGRAMS = re.compile("[\u2600-\u27bf\U0001f000-\U0001faff]")

_LINKS = {"a", "d", "de", "du", "des", "pour"}

Phrase = tuple[str, ...]


def fold(text: str) -> str:
    """Lower-case ASCII. Pictograms go first, or they would be spelt out as English words."""
    if not text.isascii():
        text = anyascii(_PICTOGRAMS.sub(" ", text).translate(_SYMBOLS))
    return text.lower()


def as_word(match: str) -> str:
    return match if match.isalnum() else INCH


def words(text: str) -> Phrase:
    return tuple(map(as_word, WORD.findall(fold(text))))


def singular(word: str) -> str:
    """Also drops the feminine ending of a participle, so that `voilées` is `voilé`."""
    if len(word) > 3 and word[-1] in "sx" and not word.endswith("ss"):
        word = word[:-1]
    return word[:-1] if word.endswith("ee") else word


@lru_cache(maxsize=4096)
def category_key(name: str) -> str:
    """`Chaînes`, `CHAINES` and `chaine` are one category."""
    return " ".join(singular(word) for word in words(name) if word not in _LINKS)
