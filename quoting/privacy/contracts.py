"""What the law makes a workshop keep: an accepted quote, for ten years.

The Code de la consommation (L213-1) counts them from delivery, and the Code de commerce (L123-22)
is applied from the close of the year. The end of the tenth year after the last event meets both.
"""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from django.db.models import QuerySet

from quoting.enquiries.models import Enquiry
from quoting.quotes.models import Order, Standing
from quoting.workshop import versions

YEARS = 10


class Contract(NamedTuple):
    order: Order
    until: date  # it moves on for as long as the repair is in hand


def of(enquiries: Iterable[Enquiry]) -> list[Contract]:
    """Those whose period is not over. A withdrawn or replaced order was a contract too."""
    config = versions.current().config
    found = []
    for order in Order.objects.filter(enquiry__in=enquiries).select_related("quote"):
        last = (order.withdrawn_at or order.accepted_at).astimezone(config.time_zone).date()
        if order.standing == Standing.IN_FORCE:
            last = order.collected_on or config.today()
        found.append(Contract(order, date(last.year + YEARS, 12, 31)))
    return [each for each in found if each.until >= config.today()]


def in_hand() -> QuerySet[Order]:
    return Order.objects.filter(standing=Standing.IN_FORCE, collected_on=None)
