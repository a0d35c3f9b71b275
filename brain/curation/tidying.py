"""What code alone can tidy. When in doubt it changes nothing, and shows both sides."""

from dataclasses import dataclass, replace
from datetime import date
from itertools import combinations

from rapidfuzz import fuzz

from brain import changes
from brain.documents import lessons, rules
from brain.documents.rules import Placed, Rule
from brain.snapshot import Snapshot
from brain.words import base_form, normalised, unicode_words

_ALIKE = 85  # out of 100


@dataclass(frozen=True)
class Conflict:
    path: str
    one: str
    other: str


def tidy_rules(text: str, today: date) -> tuple[str, list[str]]:
    """The new text, and the account of each conflict that dates up to today resolved."""
    account: list[str] = []
    while pair := _next_pair([p for p in rules.parse(text) if not p.rule.begins_after(today)]):
        kept, dropped = pair
        block = rules.source(text, kept)
        if kept.rule.since and not _say_the_same(kept.rule, dropped.rule):
            winner = replace(kept.rule, why=kept.rule.why or "version la plus récente")
            block = rules.render(changes.superseding(dropped.rule, winner, kept.rule.since))
            account += changes.conflict_account(dropped.rule, winner, kept.rule.since)
        for placed in sorted(pair, key=lambda placed: -placed.start):
            text = rules.replaced(text, placed, block if placed is kept else [])
    return text, account


def conflicts(path: str, text: str) -> list[Conflict]:
    """Rules on one subject, or worded so much alike that a person should compare them."""
    return [
        Conflict(path, one.statement, other.statement)
        for one, other in combinations((placed.rule for placed in rules.parse(text)), 2)
        if one.key == other.key
        or fuzz.ratio(normalised(one.statement), normalised(other.statement)) >= _ALIKE
    ]


def tidy_lessons(snapshot: Snapshot, today: date) -> dict[str, str]:
    """Merge duplicate lessons into the first, which takes all their triggers."""
    groups: dict[tuple[str, ...], list[str]] = {}
    for path, lesson in snapshot.lessons.items():
        if not lesson.replacement:
            groups.setdefault(_meaning(lesson.text), []).append(path)
    writes = {}
    for first, *others in groups.values():
        merged = snapshot.lessons[first]
        for path in others:
            other, mark = snapshot.lessons[path], lessons.Replacement(today, "doublon", first)
            merged = replace(
                merged,
                phrases=tuple(dict.fromkeys(merged.phrases + other.phrases)),
                jobs=tuple(dict.fromkeys(merged.jobs + other.jobs)),
                categories=tuple(dict.fromkeys(merged.categories + other.categories)),
            )
            writes[path] = lessons.marked(snapshot.files[path], mark)
        if merged != snapshot.lessons[first]:
            writes[first] = lessons.render(merged)
    return writes


def _next_pair(found: list[Placed]) -> tuple[Placed, Placed] | None:
    """The rule to keep, and the one to drop. The oldest go first, so the last version is cited."""
    for older, newer in combinations(sorted(found, key=lambda p: p.rule.since or date.min), 2):
        old, new = older.rule, newer.rule
        if _say_the_same(old, new):
            fuller = max(older, newer, key=lambda placed: placed.end - placed.start)
            return fuller, newer if fuller is older else older
        if old.key == new.key and old.since and new.since and old.since < new.since:
            return newer, older
    return None


def _say_the_same(one: Rule, other: Rule) -> bool:
    # Without a subject, it is the theme that says what a rule is about.
    about = {_meaning(rule.subject or rule.theme) for rule in (one, other)}
    return len(about) == 1 and _meaning(one.text) == _meaning(other.text)


def _meaning(text: str) -> tuple[str, ...]:
    """The base form of every word, since « pas » or a figure can reverse a rule."""
    return tuple(map(base_form, unicode_words(text)))
