"""The customer's yes, and how long they may take it back. Write inside `audited()`."""

from collections import defaultdict
from dataclasses import asdict
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import NamedTuple

from django.db.models import QuerySet

from quoting.audit.log import record
from quoting.enquiries.models import Enquiry
from quoting.pricing.territories import TERRITORIES
from quoting.quotes.models import Consent, Order, OrderLine, Standing
from quoting.quotes.selection import Selection, Taken
from quoting.workshop.configuration import Configuration

WITHDRAWAL = timedelta(days=14)


class Withdrawal(NamedTuple):
    is_open: bool
    until: date | None = None  # unknown until parts have been handed over


def in_force(enquiry: Enquiry) -> Order | None:
    return enquiry.orders.filter(standing=Standing.IN_FORCE).select_related("quote").first()


def lines_of(order: Order) -> QuerySet[OrderLine]:
    return order.lines.select_related("line__alternative")


def selection_of(order: Order) -> Selection:
    return Selection(order.quote, [Taken(each.line, each.second_hand) for each in lines_of(order)])


def place(
    selection: Selection, consent: Consent, starts_early: bool, at: datetime, actor: str
) -> Order:
    """It takes the place of an order on an earlier revision, and keeps what was done for that."""
    quote, ready_at = selection.quote, None
    bought: dict[str, Decimal] = defaultdict(Decimal)
    if earlier := in_force(quote.enquiry):
        for old in lines_of(earlier):
            bought[old.sold.item] += old.line.quantity - (0 if earlier.ready_at else old.to_order)
        before, now = _work(selection_of(earlier)), _work(selection)
        if all(quantity <= before[name] for name, quantity in now.items()):  # such as a discount
            ready_at, starts_early = earlier.ready_at, starts_early or earlier.starts_early
        Order.objects.filter(pk=earlier.pk).update(standing=Standing.REPLACED)
    amounts = asdict(selection.totals) | {"bonus": selection.bonus, "deposit": selection.deposit}
    order = Order.objects.create(
        enquiry=quote.enquiry,
        quote=quote,
        consent=consent,
        recorded_by=actor,
        accepted_at=at,
        starts_early=starts_early,
        ready_at=ready_at,
        **amounts,
    )
    for each in selection.taken:
        wanted = each.line.quantity if each.line.kind == "part" else Decimal(0)
        covered = min(wanted, bought[each.sold.item])
        bought[each.sold.item] -= covered
        order.lines.create(line=each.line, second_hand=each.second_hand, to_order=wanted - covered)
    facts = {"number": quote.number, "consent": consent, "starts_early": starts_early, **amounts}
    facts["at"] = at
    facts["items"] = [each.sold.item for each in selection.taken]
    record("quote.accepted", actor, facts, enquiry_id=quote.enquiry_id)
    return order


def withdrawal(order: Order, config: Configuration) -> Withdrawal:
    """Goods start the 14 days on delivery, and a service on the order (L221-18)."""
    if order.standing != Standing.IN_FORCE or order.consent == Consent.COUNTER:
        return Withdrawal(False)
    has_goods = order.lines.exclude(line__kind="job").exists()
    start = order.collected_on if has_goods else _day_of(order, config)
    if start is None:
        return Withdrawal(True)
    until = _last_day(start, config)
    is_performed = not has_goods and order.starts_early and order.ready_at is not None
    return Withdrawal(config.today() <= until and not is_performed, until)


def waits_until(order: Order, config: Configuration) -> date | None:
    """The last day on which work must not start, if that is not past."""
    if order.starts_early or order.consent == Consent.COUNTER:
        return None
    until = _last_day(_day_of(order, config), config)
    return until if config.today() <= until else None


def _work(selection: Selection) -> dict[str, Decimal]:
    quantities: dict[str, Decimal] = defaultdict(Decimal)
    for each in selection.taken:
        quantities[each.sold.item or each.sold.label] += each.line.quantity
    return quantities


def _day_of(order: Order, config: Configuration) -> date:
    return order.accepted_at.astimezone(config.time_zone).date()


def _last_day(start: date, config: Configuration) -> date:
    """A period that would end on a weekend or a holiday runs to the next working day (L221-19)."""
    import holidays  # slow to load, and most processes never need it

    territory = config.workshop.territory
    calendar = holidays.country_holidays(territory if territory in TERRITORIES else "FR")
    return calendar.get_nth_working_day(start + WITHDRAWAL - timedelta(days=1), 1)
