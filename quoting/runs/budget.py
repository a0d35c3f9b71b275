"""What the model may cost in a day. Call these inside `audited()`."""

from datetime import date
from decimal import Decimal

from django.db.models import F

from quoting.runs.models import DailySpend
from quoting.workshop.configuration import Configuration


def reserve(cost: Decimal, day: date, config: Configuration) -> bool:
    spent = DailySpend.objects.get_or_create(day=day)[0].cost
    limit = config.stop.daily_budget
    if spent + cost > limit or not limit:
        return False
    correct(cost, day)
    return True


def correct(cost: Decimal, day: date) -> None:
    DailySpend.objects.filter(day=day).update(cost=F("cost") + cost)
