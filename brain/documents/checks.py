"""Whether a file can be relied on to mean what it seems to say."""

from collections.abc import Iterator

from brain.documents import curation_state, layout, lessons, logs, markdown, rules, service
from brain.findings import Code, Finding

_DATED = {"depuis le", "depuis", "date", "remplacee le"}


def format_findings(path: str, text: str) -> list[Finding]:
    found = [Finding(Code.NOT_TEXT, path)] if "\0" in text else []
    if path in layout.ALWAYS_READ:
        found += _too_long(path, markdown.visible(text), layout.ALWAYS_READ[path])
    if layout.is_curated(path):
        found += _bad_dates(path, text)
        found += _of_lesson(path, text) if layout.is_lesson(path) else _of_rules(path, text)
    if layout.is_log(path) and not layout.log_name(path):
        found.append(Finding(Code.BAD_LOG_NAME, path))
    if path.startswith(layout.LESSONS) and not layout.is_lesson(path):
        found.append(Finding(Code.BAD_LESSON_NAME, path))
    if path == layout.CURATION and not curation_state.parse(text):
        found.append(Finding(Code.BAD_CURATION_STATE, path))
    return found


def record_findings(path: str, before: str | None, after: str | None) -> list[Finding]:
    """Findings for a hand edit that rewrites the past. Rewording a log is allowed."""
    if layout.is_log(path):
        if before is None:
            return [Finding(Code.LOG_RECONSTRUCTED, path)]
        if after is None or not _events(before) <= _events(after):
            return [Finding(Code.LOG_SHORTENED, path)]
    elif after is None and path in (*layout.ALWAYS_READ, layout.CURATION, layout.SERVICE):
        return [Finding(Code.MISSING_FILE, path)]
    elif path == layout.SERVICE and service.parse(before or "") != service.parse(after or ""):
        return [Finding(Code.LOG_RECONSTRUCTED, path)]
    return []


def _events(text: str) -> set[str]:
    return {record.event_id for record in logs.parse(text)}


def _too_long(path: str, text: str, limit: int) -> Iterator[Finding]:
    if len(text) > limit:
        yield Finding(Code.TOO_LONG, path, details={"size": len(text), "limit": limit})


def _bad_dates(path: str, text: str) -> Iterator[Finding]:
    for number, line in enumerate(markdown.lines(text), 1):
        name, value = markdown.field(line) or ("", "")
        is_former = line[:1].isspace() and name.startswith("jusqu au")
        if (name in _DATED and not markdown.day(value)) or (is_former and not markdown.day(name)):
            yield Finding(Code.BAD_DATE, path, number)


def _of_rules(path: str, text: str) -> Iterator[Finding]:
    for placed in rules.parse(text):
        rule, line = placed.rule, placed.start + 1
        if not rule.text:
            yield Finding(Code.EMPTY_TEXT, path, line)
        if rule.former and not (rule.since and rule.why):
            yield Finding(Code.UNEXPLAINED_REPLACEMENT, path, line)
        if rule.grounds and not rule.grounds.suffice:
            yield Finding(Code.WEAK_GROUNDS, path, line)


def _of_lesson(path: str, text: str) -> Iterator[Finding]:
    lesson = lessons.parse(text)
    yield from _too_long(path, lesson.text, layout.LESSON_LIMIT)
    if not lesson.text:
        yield Finding(Code.EMPTY_TEXT, path)
    if not lesson.triggers:
        yield Finding(Code.NO_TRIGGER, path)
    if lesson.replacement and not (lesson.replacement.on and lesson.replacement.why):
        yield Finding(Code.UNEXPLAINED_REPLACEMENT, path)
    if lesson.grounds and not lesson.grounds.suffice:
        yield Finding(Code.WEAK_GROUNDS, path)
