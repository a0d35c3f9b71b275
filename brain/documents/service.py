"""The days on which the service ran, which tell a quiet day from a gap.

# Jours de service
- du 2027-01-04 au 2027-01-19
"""

from datetime import date, timedelta

from brain.documents import markdown

Period = tuple[date, date]


def parse(text: str) -> list[Period]:
    halves = (line.partition(" au ") for line in markdown.lines(text))
    days = ((markdown.day(first), markdown.day(last)) for first, _, last in halves)
    return [(first, last) for first, last in days if first and last]


def covers(periods: list[Period], day: date) -> bool:
    return any(first <= day <= last for first, last in periods)


def with_day(text: str, today: date) -> str:
    periods = parse(text)
    if covers(periods, today):
        return text
    yesterday = today - timedelta(days=1)
    if text.endswith(ending := f" au {yesterday}\n") and periods:
        return f"{text.removesuffix(ending)} au {today}\n"
    return f"{text.rstrip() or '# Jours de service'}\n- du {today} au {today}\n"
