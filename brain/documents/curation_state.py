"""Where curation stands. Logs are never deleted, so their number tells how many are new.

# Curation
- Dernière : 2027-01-04
- Journaux : 12
"""

from datetime import date
from typing import NamedTuple

from brain.documents import markdown


class State(NamedTuple):
    last: date
    logs: int


def parse(text: str) -> State | None:
    fields = markdown.fields(markdown.lines(text))
    last, logs = markdown.day(fields.get("derniere", "")), fields.get("journaux", "")
    return State(last, int(logs)) if last and logs.isdecimal() and len(logs) < 9 else None


def render(state: State) -> str:
    return f"# Curation\n- Dernière : {state.last}\n- Journaux : {state.logs}\n"
