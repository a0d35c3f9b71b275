"""Taking one change back, keeping every later change to something else. Logs stay."""

from collections.abc import Sequence

from brain.changes import Change, Decision, Kind
from brain.diffs import FileDiff
from brain.documents import layout, lessons, rules
from brain.findings import Code, CodedRefusal, Finding
from brain.snapshot import Snapshot


def reversal(
    snapshot: Snapshot, decision: Decision, name: str, diffs: Sequence[FileDiff]
) -> Change:
    writes = {}
    for diff in (diff for diff in diffs if layout.is_editable(diff.path)):
        now = snapshot.files.get(diff.path)
        if diff.path in layout.RULE_FILES and now != diff.after:
            writes[diff.path] = _rules_reversed(diff, now or "")
        elif now != diff.after:
            raise CodedRefusal(Finding(Code.CHANGED_SINCE, diff.path))
        elif diff.before is not None:
            writes[diff.path] = diff.before
        elif now is not None and layout.is_lesson(diff.path):
            mark = lessons.Replacement(decision.at.date(), "changement annulé")
            writes[diff.path] = lessons.marked(now, mark)
    if not writes:
        raise CodedRefusal(Finding(Code.NOTHING_TO_UNDO))
    return Change(Kind.UNDO, writes, (f"Décidé : {name} annulé ({', '.join(writes)})",))


def _rules_reversed(diff: FileDiff, text: str) -> str:
    old_text, new_text = diff.before or "", diff.after or ""
    before, after, now = map(_by_key, (old_text, new_text, text))
    changed = [key for key in before | after if before.get(key) != after.get(key)]
    if _prose(old_text) != _prose(new_text) or any(now.get(k) != after.get(k) for k in changed):
        raise CodedRefusal(Finding(Code.CHANGED_SINCE, diff.path))
    for key in changed:
        olds = [placed for placed in rules.parse(old_text) if placed.rule.key == key]
        while placed := rules.find(text, key):
            text = rules.replaced(text, placed, [])
        for old in olds:
            text = rules.added(text, old.rule.theme, rules.source(old_text, old))
    return text


def _by_key(text: str) -> dict[str, list[rules.Rule]]:
    found: dict[str, list[rules.Rule]] = {}
    for placed in rules.parse(text):
        found.setdefault(placed.rule.key, []).append(placed.rule)
    return found


def _prose(text: str) -> list[str]:
    for placed in reversed(rules.parse(text)):
        text = rules.replaced(text, placed, [])
    return [line.strip() for line in text.split("\n") if line.strip() and line[:2] != "##"]
