"""What the model may cost in a day. Call these inside `audited()`."""

from datetime import date
from decimal import Decimal

from quoting import sql
from quoting.runs.models import DailySpend
from quoting.workshop.configuration import Configuration

PLACES = 9  # those of the column, which SQLite holds as a float


def reserve(cost: Decimal, day: date, config: Configuration) -> bool:
    spent = sql.value("SELECT cost FROM flows_dailyspend WHERE day = %s", day)
    if spent is None:
        sql.insert(DailySpend(day=day))
    limit = config.stop.daily_budget
    if round(Decimal(spent or 0), PLACES) + cost > limit or not limit:
        return False
    correct(cost, day)
    return True


def correct(cost: Decimal, day: date) -> None:
    sql.run("UPDATE flows_dailyspend SET cost = cost + %s WHERE day = %s", cost, day)
