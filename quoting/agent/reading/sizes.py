"""Sizes written as two numbers, such as `26x2.10` or `700x25-32`, finer than any fit's values."""

import re
from decimal import Decimal

from quoting.workshop.words import fold

_NUMBER = r"(\d{1,4}(?:[.,]\d{1,3})?)"
_SIZE = re.compile(rf"(?<![\d.,]){_NUMBER} ?x ?{_NUMBER}(?:[-/]{_NUMBER})?")

Size = tuple[Decimal, Decimal, Decimal]  # the first number, and the range of the second


def sizes_in(text: str) -> set[Size]:
    return {
        (_decimal(first), _decimal(low), _decimal(high or low))
        for first, low, high in _SIZE.findall(fold(text))
    }


def misfits(stated: set[Size], label: str) -> bool:
    """The label has the customer's first number, with a second one that is not theirs."""
    verdicts = [
        low <= second <= high
        for first, low, high in (sizes_in(label) if stated else ())
        for said, second, _ in stated
        if said == first
    ]
    return bool(verdicts) and not any(verdicts)


def _decimal(number: str) -> Decimal:
    return Decimal(number.replace(",", "."))
