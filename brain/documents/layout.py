"""Where things are in the memory's folder, and how long they may be."""

import re
from datetime import date
from typing import NamedTuple

IDENTITY = "identite.md"
HOUSE_RULES = "regles.md"
PERMISSIONS = "permissions.md"
MEMORY = "MEMORY.md"
SHARED = "partage.md"
SERVICE = "service.md"
CURATION = "curation.md"
LESSONS = "lecons/"
LOGS = "journal/"

# Read whole by every run, in this order. The limits, in characters, keep that within the budget.
ALWAYS_READ = {IDENTITY: 400, HOUSE_RULES: 600, PERMISSIONS: 500, MEMORY: 2400}
LESSON_LIMIT = 400
RULE_FILES = (MEMORY, SHARED)

_LOG = re.compile(rf"{LOGS}(\d{{4}}-\d\d)/(\1-\d\d)-([a-z0-9_-]+)\.md")


class LogName(NamedTuple):
    day: date
    agent: str


def log_path(day: date, agent: str) -> str:
    return f"{LOGS}{day:%Y-%m}/{day}-{agent}.md"


def log_name(path: str) -> LogName | None:
    match = _LOG.fullmatch(path)
    try:
        return LogName(date.fromisoformat(match[2]), match[3]) if match else None
    except ValueError:
        return None


def is_log(path: str) -> bool:
    return path.startswith(LOGS)


def is_lesson(path: str) -> bool:
    return bool(re.fullmatch(rf"{LESSONS}\w[\w '’.-]{{0,99}}\.md", path))


def is_curated(path: str) -> bool:
    return path in RULE_FILES or is_lesson(path)


def is_editable(path: str) -> bool:
    return path in ALWAYS_READ or is_curated(path)
