"""The little Markdown that has a meaning here. Anything else is prose, and is left as it is.

A field is a bullet, `- Name : value`. Its name is read without case, accents or bold. A date is
`2027-01-31` or `31/01/2027`. A list is separated by commas. `<!-- Comments -->` are for the owner,
and never reach the model.
"""

import re
from collections.abc import Iterable, Mapping
from datetime import date

from brain.words import normalised
from plaintext import single_spaced

_FIELD = re.compile(r"\s*[-*+]\s+([^:]+):[\s*]*(.*)")
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)


def lines(text: str) -> list[str]:
    """The text's lines with comments blanked, so that lines keep their numbers."""
    blanked = _COMMENT.sub(lambda match: "\n" * match[0].count("\n"), text.lstrip("\ufeff"))
    return [line.rstrip() for line in blanked.split("\n")]


def visible(text: str) -> str:
    return "\n".join(filter(None, lines(text)))


def comments(text: str) -> list[str]:
    return _COMMENT.findall(text)


def field(line: str) -> tuple[str, str] | None:
    match = _FIELD.match(line)
    return (normalised(match[1]), match[2].strip()) if match else None


def fields(rows: Iterable[str]) -> dict[str, str]:
    return dict(filter(None, map(field, rows)))


def bullets(values: Mapping[str, object], indent: str = "") -> list[str]:
    return [f"{indent}- {name} : {inline(str(value))}" for name, value in values.items() if value]


def inline(text: str) -> str:
    """The text on one line, unable to open a comment."""
    return single_spaced(text).replace("<!--", "<!-")


def listed(value: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, value.split(","))))


def day(text: str) -> date | None:
    if match := re.search(r"\b(\d{4})[- ](\d\d)[- ](\d\d)\b", text):
        year, month, number = map(int, match.groups())
    elif match := re.search(r"\b(\d\d?)[/ ](\d\d?)[/ ](\d{4})\b", text):
        number, month, year = map(int, match.groups())
    else:
        return None
    try:
        return date(year, month, number)
    except ValueError:
        return None
