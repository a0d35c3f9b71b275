"""A fact's value: a set of words such as 6/7/8, or a range of numbers such as 25 to 32."""

import re
from enum import IntEnum
from typing import NamedTuple

from quoting.trades.notation import Specification

MM_PER_INCH = 25.4
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_RUN = re.compile(r"\d{1,2}(?: ?(?:-|\.\.|a) ?\d{1,2})+")


class Range(NamedTuple):
    low: float
    high: float


Value = frozenset[str] | Range
Facts = dict[str, Value]  # by the key of a specification


class Fit(IntEnum):
    NO = 0
    UNKNOWN = 1
    YES = 2


def parse(text: str, specification: Specification) -> Value | None:
    """Reads « 6/7/8 », « 6-8 » or « 25..32 ». None if the text holds no value."""
    if specification.is_a_number:
        numbers = [n for found in _NUMBER.findall(text) for n in _numbers(found, specification)]
        return Range(min(numbers), max(numbers)) if numbers else None
    members = (" ".join(piece.split()) for piece in re.split("[/,]", text))
    spelt_out = (each for member in members if member for each in _spelt_out(member))
    return frozenset(specification.same.get(each, each) for each in spelt_out) or None


def as_text(value: Value) -> str:
    """The reverse of `parse`."""
    if isinstance(value, Range):
        return "-".join(dict.fromkeys(f"{round(end, 1):g}" for end in value))
    return "/".join(sorted(value, key=lambda member: (len(member), member)))


def union(one: Value, other: Value) -> Value:
    if isinstance(one, Range) and isinstance(other, Range):
        return Range(min(one.low, other.low), max(one.high, other.high))
    assert isinstance(one, frozenset)
    assert isinstance(other, frozenset)
    return one | other


def alternatives(value: Value) -> list[Value]:
    """Each thing that a customer may mean: « 8 ou 9 vitesses » is two."""
    return [value] if isinstance(value, Range) else [frozenset([each]) for each in sorted(value)]


def covers(have: Value, other: Value) -> bool:
    return union(have, other) == have


def compare(have: Value, wanted: Value, specification: Specification) -> Fit:
    if isinstance(have, Range) and isinstance(wanted, Range):
        gap = max(have.low - wanted.high, wanted.low - have.high) * 100
        if gap <= specification.fits_within_percent * wanted.low:
            return Fit.YES
        return Fit.UNKNOWN if gap <= specification.unsure_within_percent * wanted.low else Fit.NO
    return Fit.NO if set(have).isdisjoint(wanted) else Fit.YES


def _numbers(written: str, specification: Specification) -> list[float]:
    number = float(written)
    if same := specification.same.get(f"{number:g}"):
        return list(map(float, _NUMBER.findall(same)))
    return [round(number * MM_PER_INCH) if number < specification.inches_below else number]


def _spelt_out(member: str) -> list[str]:
    if not _RUN.fullmatch(member):
        return [member]
    ends = sorted(map(int, re.findall(r"\d+", member)))
    return list(map(str, range(ends[0], ends[-1] + 1)))
