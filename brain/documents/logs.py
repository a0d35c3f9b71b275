"""A daily log: one file for each agent and day, which only ever grows.

    # Journal « devis », 2027-02-01

    ## 09:14:05 · run:17 · enquiry:12
    - Demandé (observé) : travaux chaine
    - Ouvert (observé) : attend une personne

A heading gives the time of the event, its identifier and, if any, the thread that it belongs to.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime

from brain.documents import layout, markdown
from brain.findings import Code, CodedRefusal, Finding
from brain.privacy import shapes

_IDENTIFIER = re.compile(r"\w[\w.:/-]{0,99}", re.ASCII)
_HEADING = re.compile(r"##\s+(\d\d:\d\d:\d\d)\s+·\s+(\S+)(?:\s+·\s+(\S+))?")


@dataclass(frozen=True)
class Record:
    time: str
    event_id: str
    thread: str
    lines: tuple[str, ...]


@dataclass(frozen=True)
class Addition:
    agent: str
    at: datetime
    event_id: str
    thread: str
    lines: tuple[str, ...]

    @property
    def path(self) -> str:
        return layout.log_path(self.at.date(), self.agent)


def require_identifiers(*names: str) -> None:
    """Refuse malformed or private ids. They cannot be masked, since they identify retries."""
    if not all(_IDENTIFIER.fullmatch(name) and not any(shapes.spans(name)) for name in names):
        raise CodedRefusal(Finding(Code.BAD_IDENTIFIER))


def parse(text: str) -> list[Record]:
    found: list[tuple[re.Match[str], list[str]]] = []
    for line in markdown.lines(text):
        if heading := _HEADING.match(line):
            found.append((heading, []))
        elif found and line.startswith("- "):
            found[-1][1].append(line[2:])
    return [Record(head[1], head[2], head[3] or "", tuple(lines)) for head, lines in found]


def holds(log: str, event_id: str) -> bool:
    return event_id in log and any(record.event_id == event_id for record in parse(log))


def appended(files: Mapping[str, str], additions: Iterable[Addition]) -> dict[str, str]:
    """The logs that grow. An event that its log already holds adds nothing.

    Other days' logs are not looked at: a memory brought from another installation has its numbers.
    """
    grown: dict[str, str] = {}
    for addition in additions:
        path, event_id = addition.path, addition.event_id
        require_identifiers(event_id, *filter(None, [addition.thread]))
        if not layout.log_name(path):
            raise CodedRefusal(Finding(Code.BAD_IDENTIFIER))
        title = f"# Journal « {addition.agent} », {addition.at.date()}\n"
        log = grown.get(path) or files.get(path) or title
        if holds(log, event_id):
            continue
        heading = " · ".join(filter(None, [f"{addition.at:%T}", event_id, addition.thread]))
        body = "".join(f"- {markdown.inline(line)}\n" for line in addition.lines)
        grown[path] = f"{log}\n## {heading}\n{body}"
    return grown
