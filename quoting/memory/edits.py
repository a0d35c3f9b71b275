"""What the owner can change in the memory from its pages."""

from collections.abc import Sequence
from datetime import date

from brain import changes
from brain.documents.lessons import Lesson
from brain.documents.rules import Rule
from quoting.memory import writing


def set_rule(theme: str, subject: str, text: str, since: date | None, why: str, actor: str) -> None:
    """Set a rule. It supersedes any on its subject, and the day's log records the conflict."""
    writing.decide(changes.set_rule(Rule(theme, subject, text, since, why)), actor)


def add_lesson(
    title: str,
    text: str,
    phrases: Sequence[str],
    jobs: Sequence[str],
    replaces: str,
    why: str,
    actor: str,
) -> None:
    lesson = Lesson(title, text, tuple(phrases), tuple(jobs))
    writing.decide(changes.add_lesson(lesson, replaces, why), actor)


def withdraw_lesson(path: str, why: str, actor: str) -> None:
    writing.decide(changes.withdraw_lesson(path, why), actor)


def edit(path: str, before: str, after: str, actor: str) -> None:
    writing.decide(changes.edit(path, before, after), actor)
