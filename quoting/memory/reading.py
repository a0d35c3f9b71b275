"""The memory as the owner's pages show it."""

from calendar import Calendar
from collections import defaultdict
from datetime import date
from typing import Any, NamedTuple

from brain import calendar
from brain.changes import Kind
from brain.diffs import FileDiff
from brain.documents import layout, markdown, rules
from brain.store.commits import Revision
from quoting.memory import problems, published, writing
from quoting.memory.models import Publication

MEMORY, SHARED = layout.MEMORY, layout.SHARED
IDENTITY, HOUSE_RULES, PERMISSIONS = layout.IDENTITY, layout.HOUSE_RULES, layout.PERMISSIONS
is_editable = layout.is_editable
ROUTINE = (Kind.LOG, Kind.SERVICE)


class Cell(NamedTuple):
    day: date
    status: str  # empty outside the month, before the memory began, and for what is not over


class Problem(NamedTuple):
    path: str
    text: str
    is_held: bool  # otherwise the agent reads the file as it is
    name: str  # what was taken for a customer's


def overview() -> dict[str, Any]:
    snapshot = published.whole()
    text = snapshot.files.get(MEMORY, "")
    themes = defaultdict(list)
    for placed in rules.parse(text):
        themes[placed.rule.theme].append(placed.rule)
    return {
        "themes": dict(themes),
        "editable": set(filter(is_editable, snapshot.files)),
        "size": len(markdown.visible(text)),
        "limit": layout.ALWAYS_READ[MEMORY],
        "lessons": sorted(snapshot.lessons.items(), key=lambda each: bool(each[1].replacement)),
    }


def open_problems() -> list[Problem]:
    found = Publication.objects.values_list("findings", flat=True).first() or []
    return [
        Problem(
            f["path"], problems.in_words(f), f.get("is_held", True), f["details"].get("name", "")
        )
        for f in found
    ]


def month(first: date, today: date) -> list[list[Cell]]:
    weeks = Calendar().monthdatescalendar(first.year, first.month)
    known = calendar.days(published.whole(), weeks[0][0], min(today, weeks[-1][-1]))
    status = {
        each.day: str(each.status)
        for each in known
        if each.day.month == first.month
        and (each.day < today or each.status is not calendar.Status.UNKNOWN)
    }
    return [[Cell(day, status.get(day, "")) for day in week] for week in weeks]


def gaps(today: date) -> list[tuple[date, date]]:
    return calendar.gaps(published.whole(), today)


def logs_of(day: date) -> dict[str, str]:
    snapshot = published.whole()
    return {path: snapshot.files[path] for path in snapshot.log_paths.get(day, ())}


def history(offset: int, limit: int) -> list[tuple[Revision, list[FileDiff]]]:
    """The revisions that people decided, with their diffs, leaving out the daily logs."""
    writer = writing.writer(customers=0)
    with problems.as_refusals():
        found = writer.history((kind for kind in Kind if kind not in ROUTINE), offset, limit)
        return [
            (each, [diff for diff in writer.diffs(each.commit) if not layout.is_log(diff.path)])
            for each in found
        ]
