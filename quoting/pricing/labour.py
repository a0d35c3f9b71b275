"""The price of a job."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from fractions import Fraction

from quoting.pricing.money import round_half_up
from quoting.pricing.terms import Policy


@dataclass(frozen=True, slots=True)
class JobPrice:
    policy: Policy
    day: date
    minutes: int | None  # None for a flat price
    unit_price: Decimal


def price_job(flat: Decimal | None, minutes: int | None, policy: Policy, day: date) -> JobPrice:
    if flat is not None:
        return JobPrice(policy, day, None, round_half_up(Fraction(flat)))
    if minutes is None:
        raise ValueError("a job needs a price or a duration")
    timed = Fraction(policy.hourly_rate) * minutes / 60
    return JobPrice(policy, day, minutes, round_half_up(timed))
