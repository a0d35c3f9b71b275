"""How the owner's vocabulary, part labels and customers' messages are cut into words."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Protocol

from plaintext import lower_ascii

INCH = '"'
# Runs of letters, runs of digits, and the inch sign, which is a quote mark after a digit.
WORD = re.compile(r"""[a-z]+|[0-9]+|(?<=[0-9]) ?(?:"|'')""")
_LINKS = {"a", "d", "de", "du", "des", "pour"}

Phrase = tuple[str, ...]


class Span(Protocol):
    """Some words in a row of a phrase."""

    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


def places(spans: Iterable[Span]) -> set[int]:
    return {place for span in spans for place in range(span.start, span.end)}


class _Ascii(dict[int, str]):
    """A table for `str.translate` that learns each character once."""

    def __missing__(self, code: int) -> str:
        # A pictogram would be spelt out as English words.
        is_pictogram = 0x2600 <= code <= 0x27BF or 0x1F000 <= code <= 0x1FAFF
        return self.setdefault(code, " " if is_pictogram else lower_ascii(chr(code)))


_ASCII = _Ascii(str.maketrans({"×": "x", "«": " ", "»": " ", "€": " euros "}))


def fold(text: str) -> str:
    """Lower-case ASCII, without pictograms, and with € and × as people would type them."""
    return (text if text.isascii() else text.translate(_ASCII)).lower()


def as_word(match: str) -> str:
    return match if match.isalnum() else INCH


def words(text: str) -> Phrase:
    found = WORD.findall(folded := fold(text))
    return tuple(map(as_word, found) if '"' in folded or "''" in folded else found)


@lru_cache(maxsize=8192)
def singular(word: str) -> str:
    """Also drops the feminine ending of a participle, so that `voilées` is `voilé`."""
    if len(word) > 3 and word[-1] in "sx" and not word.endswith("ss"):
        word = word[:-1]
    return word[:-1] if word.endswith("ee") else word


@lru_cache(maxsize=4096)
def category_key(name: str) -> str:
    """`Chaînes`, `CHAINES` and `chaine` are one category."""
    return " ".join(singular(word) for word in words(name) if word not in _LINKS)
