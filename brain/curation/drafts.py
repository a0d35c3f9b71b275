"""A curation is a draft until the owner approves it, as it is or edited, or rejects it."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date

from brain import changes, facts, review
from brain.changes import DESK, Change, Decision, Kind, Plan
from brain.curation import threads, tidying
from brain.diffs import FileDiff
from brain.documents import curation_state, layout, logs
from brain.facts import Event, Fact, What
from brain.findings import Code, CodedRefusal, Finding
from brain.privacy.gate import Gate
from brain.snapshot import Snapshot

# Takes the curated files by path, and returns the whole new text of those that it would change.
Propose = Callable[[Mapping[str, str]], Mapping[str, str]]


@dataclass(frozen=True)
class Draft:
    base: str  # a digest of the curated files: the commit itself moves with every log
    diffs: tuple[FileDiff, ...]
    resolved: tuple[str, ...]  # for the day's log
    conflicts: tuple[tidying.Conflict, ...]  # left to the owner
    threads: tuple[threads.Thread, ...]  # for the caller to put in the queue on approval
    set_aside: tuple[Finding, ...]  # why the model's proposal is not in the draft


def draft(snapshot: Snapshot, today: date, gate: Gate, propose: Propose | None = None) -> Draft:
    files = _curated(snapshot) | tidying.tidy_lessons(snapshot, today)
    resolved: list[str] = []
    for path in layout.RULE_FILES:
        if path in files:
            files[path], account = tidying.tidy_rules(files[path], today)
            resolved += account
    set_aside: list[Finding] = []
    if propose:
        files, set_aside = _with_proposal(files, gate, propose)
    return Draft(
        base=_digest(snapshot),
        diffs=tuple(
            FileDiff(path, snapshot.files.get(path), text)
            for path, text in sorted(files.items())
            if text != snapshot.files.get(path)
        ),
        resolved=tuple(resolved),
        conflicts=tuple(
            each
            for path in layout.RULE_FILES
            for each in tidying.conflicts(path, files.get(path, ""))
        ),
        threads=tuple(threads.open_threads(snapshot, today)),
        set_aside=tuple(set_aside),
    )


def approve(draft: Draft, edits: Mapping[str, str] | None = None) -> Plan:
    """Plan to apply the draft. `edits` holds the owner's own text for any curated file."""

    def plan(snapshot: Snapshot, decision: Decision) -> Change:
        if draft.base != _digest(snapshot):
            raise CodedRefusal(Finding(Code.BASE_MOVED))
        drafted = {diff.path: diff.after or "" for diff in draft.diffs}
        writes = drafted | {path: changes.typed(text) for path, text in (edits or {}).items()}
        if found := _outside_curation(writes):
            raise CodedRefusal(*found)
        account = [f"Décidé : curation approuvée ({', '.join(writes) or 'aucun changement'})"]
        shown = {**snapshot.files, **drafted}
        rule_files = writes.keys() & layout.RULE_FILES
        if all(changes.typed(writes[p]) == changes.typed(shown.get(p, "")) for p in rule_files):
            account += draft.resolved  # otherwise the owner may have resolved them differently
        today = decision.at.date()
        seen = {*filter(layout.is_log, snapshot.files), layout.log_path(today, DESK)}
        writes[layout.CURATION] = curation_state.render(curation_state.State(today, len(seen)))
        return Change(Kind.CURATION, writes, tuple(account), _queued(snapshot, draft, decision))

    return plan


def reject(snapshot: Snapshot, decision: Decision) -> Change:
    """Log the rejection and change no file, so curation stays due."""
    return Change(Kind.CURATION, {}, ("Décidé : curation rejetée",))


def _with_proposal(
    files: dict[str, str], gate: Gate, propose: Propose
) -> tuple[dict[str, str], list[Finding]]:
    """Apply all of the model's proposal or none, so that no rule is half moved."""
    proposed = propose(dict(files))
    found = _outside_curation(proposed)
    for path, text in proposed.items():
        found += review.new_findings(gate, path, files.get(path), text)
    return (files, found) if found else ({**files, **proposed}, [])


def _queued(snapshot: Snapshot, draft: Draft, decision: Decision) -> tuple[logs.Addition, ...]:
    still_open = threads.open_threads(snapshot, decision.at.date())
    events = (
        Event(f"{decision.id}/{n}", DESK, decision.at, (Fact(What.QUEUED),), thread.name)
        for n, thread in enumerate(draft.threads, 1)
        if thread in still_open
    )
    return tuple(map(facts.addition, events))


def _outside_curation(writes: Mapping[str, str]) -> list[Finding]:
    return [Finding(Code.NOT_EDITABLE, path) for path in writes if not layout.is_curated(path)]


def _curated(snapshot: Snapshot) -> dict[str, str]:
    return {path: text for path, text in snapshot.files.items() if layout.is_curated(path)}


def _digest(snapshot: Snapshot) -> str:
    return hashlib.sha256(json.dumps(_curated(snapshot), sort_keys=True).encode()).hexdigest()
