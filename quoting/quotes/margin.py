"""What a quote leaves the workshop. For staff only."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple, cast

from quoting.pricing.money import Basis, round_half_up
from quoting.pricing.totals import before_vat
from quoting.quotes.estimate import PricedLine
from quoting.quotes.models import Line, Quote, Status


class Margin(NamedTuple):
    amount: Decimal  # before VAT, labour included
    uncosted: int  # free lines whose cost is unknown, and which the amount leaves out
    under_cost: list[str]  # the labels of the lines that lose money


def margin(lines: Iterable[PricedLine | Line], vat_percent: Decimal, basis: str) -> Margin:
    total, uncosted, under_cost = Fraction(0), 0, []
    for line in lines:
        if line.kind == "free" and line.landed_cost is None:
            uncosted += 1
            continue
        # The exact cost, since the rounded one could exceed a price that has no mark-up.
        cost = Fraction(line.derivation.get("landed") or line.landed_cost or 0)
        gain = before_vat(line.amount, vat_percent, cast(Basis, basis))
        gain -= cost * Fraction(line.quantity)
        total += gain
        if round_half_up(gain) < 0 and not line.is_as_agreed:  # an owner has allowed that one
            under_cost.append(line.label)
    return Margin(round_half_up(total), uncosted, under_cost)


def hidden_losses(draft: Quote) -> list[str]:
    """The free lines that an unsent draft sold under cost, and that this one may still hold.

    Blanking or lowering the cost, or typing the line again, would be a way round the owner.
    """
    free = [line for line in draft.all_lines if line.kind == "free"]
    highest = max((line.landed_cost or 0 for line in free), default=0)
    hidden = []
    for earlier in draft.enquiry.quotes.filter(revision__lt=draft.revision).reverse():
        if earlier.status != Status.WITHDRAWN:  # it was sent, which settled all before it
            break
        before = [line for line in earlier.all_lines if line.kind == "free"]
        if set(map(_as_typed, free)) - set(map(_as_typed, before)):
            dearer = [line for line in before if (line.landed_cost or 0) > highest]
            hidden += margin(dearer, earlier.vat_percent, earlier.basis).under_cost
    return list(dict.fromkeys(hidden))


def _as_typed(line: Line) -> tuple[object, ...]:
    return line.label, line.unit_price, line.landed_cost
