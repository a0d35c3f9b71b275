"""Which days the memory knows about. A day without a record is unknown, and stays so."""

from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum, auto
from itertools import groupby

from brain.documents import service
from brain.snapshot import Snapshot


class Status(StrEnum):
    RECORDED = auto()
    QUIET = auto()  # the service ran, and nothing came
    UNKNOWN = auto()


@dataclass(frozen=True)
class Day:
    day: date
    status: Status
    logs: tuple[str, ...]


def days(snapshot: Snapshot, first: date, last: date) -> list[Day]:
    """Each day of the range with its status, leaving out those before the memory began."""
    first = max(first, snapshot.first_day or last)
    return [_day(snapshot, first + timedelta(days=n)) for n in range((last - first).days + 1)]


def gaps(snapshot: Snapshot, today: date) -> list[service.Period]:
    """The past periods with no record. Today is not over, so it is not a gap yet."""
    past = [day for day in days(snapshot, date.min, today) if day.day < today]
    runs = (list(run) for _, run in groupby(past, lambda day: day.status))
    return [(run[0].day, run[-1].day) for run in runs if run[0].status is Status.UNKNOWN]


def _day(snapshot: Snapshot, day: date) -> Day:
    if paths := snapshot.log_paths.get(day):
        return Day(day, Status.RECORDED, tuple(paths))
    ran = service.covers(snapshot.service_periods, day)
    return Day(day, Status.QUIET if ran else Status.UNKNOWN, ())
