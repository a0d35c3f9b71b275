"""Priced lines and their totals, before anything is stored. Every amount on a quote starts here."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, NamedTuple

from quoting.catalogue.catalogue import Catalogue
from quoting.catalogue.offers import Offer
from quoting.enquiries.reasons import RaisedReason, Reason, raised, refusals
from quoting.pricing.derivation import Derivation, derive
from quoting.pricing.labour import price_job
from quoting.pricing.money import Basis
from quoting.pricing.refusals import Refusal
from quoting.pricing.terms import Policy
from quoting.pricing.totals import Totals, add_up, line_amount
from quoting.workshop.sections import Job

Kind = Literal["job", "part", "free"]


@dataclass(frozen=True, slots=True)
class PricedLine:
    group: int  # a job and its parts share one
    kind: Kind
    item: str
    label: str
    quantity: Decimal
    unit_price: Decimal
    derivation: Derivation
    landed_cost: Decimal | None = None
    used: bool = False
    lead_days: int | None = 0
    discount_percent: Decimal = Decimal(0)
    alternative: "PricedLine | None" = None  # second-hand
    agreed_id: int | None = None  # the ordered line that it repeats
    is_as_agreed: bool = False  # with no further discount

    @property
    def amount(self) -> Decimal:
        return line_amount(self.unit_price, self.quantity, self.discount_percent)


class Tax(NamedTuple):
    """All that the totals need of a policy."""

    basis: Basis
    vat_percent: Decimal


@dataclass(frozen=True, slots=True)
class Estimate:
    lines: Sequence[PricedLine]
    policy: Policy | Tax
    examined: bool = False  # someone has seen the equipment
    builds_on_id: int | None = None  # the revision that was ordered

    @property
    def totals(self) -> Totals:
        vat = self.policy.vat_percent
        return add_up(((line.amount, vat) for line in self.lines), self.policy.basis)

    @property
    def lead_days(self) -> int | None:
        """The slowest part's delay; unknown if any part's is."""
        delays = [line.lead_days for line in self.lines]
        return None if None in delays else max(filter(None, delays), default=0)


class Unpriceable(NamedTuple):
    jobs: list[str]
    parts: list[Offer]
    has_vat_changed: bool = False  # since the order that it adds to

    def reasons(self) -> list[RaisedReason]:
        if self.has_vat_changed:
            return [raised(Reason.VAT_CHANGED)]
        return [*refusals(self.parts), *(raised(Reason.JOB_GONE, job=job) for job in self.jobs)]


def job_line(group: int, job: Job, quantity: Decimal, catalogue: Catalogue) -> PricedLine:
    if job.inspect:
        raise ValueError(f"{job.key} is never priced unseen")
    price = price_job(job.price, job.minutes, catalogue.config.policy, catalogue.day)
    return PricedLine(group, "job", job.key, job.label, quantity, price.unit_price, derive(price))


def part_line(group: int, offer: Offer, quantity: Decimal) -> PricedLine:
    if isinstance(offer.price, Refusal):
        raise ValueError(f"{offer.item} is refused")
    return PricedLine(
        group=group,
        kind="part",
        item=offer.item,
        label=offer.label,
        quantity=quantity,
        unit_price=offer.price.unit_price,
        derivation=offer.derivation(),
        landed_cost=offer.price.landed_cost,
        used=offer.used,
        lead_days=offer.lead_days,
    )
