"""Lines and VAT."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from quoting.pricing.money import Basis, round_half_up, share


@dataclass(frozen=True, slots=True)
class Totals:
    net: Decimal
    vat: Decimal
    gross: Decimal

    def __post_init__(self) -> None:
        if self.net + self.vat != self.gross:
            raise ValueError(f"{self.net} + {self.vat} is not {self.gross}")


def line_amount(unit_price: Decimal, quantity: Decimal, discount: Decimal = Decimal(0)) -> Decimal:
    return round_half_up(Fraction(unit_price) * Fraction(quantity) * (1 - share(discount)))


def before_vat(price: Decimal, vat_percent: Decimal, basis: Basis) -> Fraction:
    return Fraction(price) / (1 + share(vat_percent)) if basis == "gross" else Fraction(price)


def add_up(lines: Iterable[tuple[Decimal, Decimal]], basis: Basis) -> Totals:
    """Total (amount, VAT percent) pairs. VAT is rounded once per rate (EN 16931 BR-CO-17)."""
    by_rate: dict[Decimal, Decimal] = defaultdict(Decimal)
    for amount, percent in lines:
        by_rate[percent] += amount
    total = vat = Decimal("0.00")
    for percent, amount in by_rate.items():
        rate = share(percent)
        total += amount
        vat += round_half_up(Fraction(amount) * (rate if basis == "net" else rate / (1 + rate)))
    return Totals(total, vat, total + vat) if basis == "net" else Totals(total - vat, vat, total)
