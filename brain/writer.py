"""The one writer. Every method takes the folder's lock, and every write may be retried.

A write first takes in the hand edits that pass the checks. One that does not is held: it stays in
the folder as it was typed, the published copy keeps that file's last good version, the day's log
says so, and every write reports it. Daily logs go on; only a decision on that very file is refused.
"""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from pathlib import Path

from brain import review, undoing
from brain.changes import DESK, Change, Decision, Kind, Plan
from brain.diffs import FileDiff
from brain.documents import layout, logs, service
from brain.facts import CONTRIBUTED, Event
from brain.findings import Code, CodedRefusal, Finding
from brain.privacy.gate import Gate
from brain.snapshot import Snapshot
from brain.store import commits, folder
from brain.store.repository import Repository, locked
from brain.store.turn import Turn
from plaintext import single_spaced


@dataclass(frozen=True)
class Report:
    snapshot: Snapshot
    findings: tuple[Finding, ...]
    held: frozenset[str] = frozenset()  # the paths whose hand edit is not published


@dataclass(frozen=True)
class Writer:
    root: Path
    gate: Gate
    timeout: float = 30  # seconds to wait for another writer

    def sync(self, now: datetime) -> Report:
        """Create the memory if need be, and take in the hand edits."""
        with self._turn(now) as turn:
            return _report(turn)

    def record(self, events: Iterable[Event], now: datetime) -> Report:
        """Write each event to the log of its own day, however late."""
        with self._turn(now) as turn:
            turn.log(list(events))
            return _report(turn)

    def mark_running(self, now: datetime) -> Report:
        """Record that the service ran today. Call it several times a day; it commits once."""
        with self._turn(now) as turn:
            before = turn.snapshot.files.get(layout.SERVICE, "")
            if (after := service.with_day(before, now.date())) != before:
                turn.commit(Kind.SERVICE, {layout.SERVICE: after})
                turn.repository.pack()
            return _report(turn)

    def decide(self, plan: Plan, decision: Decision) -> Report:
        """Apply the plan, and commit it together with its account in the day's log."""
        with self._turn(decision.at) as turn:
            return self._decide(turn, plan, decision)

    def undo(self, change: str, decision: Decision) -> Report:
        """Reverse a change, given by its decision's identifier or its commit."""
        with self._turn(decision.at) as turn:
            revision = commits.find(turn.repository, change)
            diffs = [] if revision.kind is Kind.START else commits.diffs(turn.repository, revision)
            name = revision.event_id or f"commit:{revision.commit[:8]}"
            return self._decide(turn, lambda s, d: undoing.reversal(s, d, name, diffs), decision)

    def discard(self, path: str, now: datetime) -> Report:
        """Give up a held edit, on the owner's word."""
        with self._turn(now) as turn:
            if path in turn.edits.held and path in turn.snapshot.files:
                folder.write(self.root, path, turn.snapshot.files[path])
            elif path in turn.edits.held:
                (self.root / path).unlink(missing_ok=True)
        return self.sync(now)

    def check(self, now: datetime) -> Report:
        """Check every file, published, edited, staged or committed by hand. Publish nothing."""
        with self._locked() as repository:
            turn = Turn(repository, self.gate, now)
            return Report(turn.snapshot, turn.findings(with_logs=True))

    def history(
        self, kinds: Iterable[Kind] = Kind, offset: int = 0, limit: int = 50
    ) -> list[commits.Revision]:
        wanted = set(kinds)
        with self._locked() as repository:
            found = (each for each in commits.revisions(repository) if each.kind in wanted)
            return list(islice(found, offset, offset + limit))

    def diffs(self, change: str) -> list[FileDiff]:
        with self._locked() as repository:
            return commits.diffs(repository, commits.find(repository, change))

    def _decide(self, turn: Turn, plan: Plan, decision: Decision) -> Report:
        logs.require_identifiers(decision.id, decision.actor)
        files = turn.snapshot.files
        log = files.get(layout.log_path(decision.at.date(), DESK), "")
        if not logs.holds(log, decision.id):
            change = plan(turn.snapshot, decision)
            found = [Finding(Code.HELD_FILE, p) for p in change.writes if p in turn.edits.held]
            for path, text in change.writes.items():
                found += review.new_findings(self.gate, path, files.get(path), text)
            if found:
                raise CodedRefusal(*found)
            grown = logs.appended(files, [self._account(change, decision), *change.also_logged])
            turn.commit(change.kind, {**change.writes, **grown}, decision.actor, decision.id)
        return _report(turn)

    def _account(self, change: Change, decision: Decision) -> logs.Addition:
        """The decision's log entry. It is masked, not refused, as it may quote removed words."""
        lines = (*change.account, f"{CONTRIBUTED} : décidé par {decision.actor}")
        filtered = tuple(self.gate.filtered(single_spaced(line)) for line in lines)
        return logs.Addition(DESK, decision.at, decision.id, "", filtered)

    def _locked(self) -> AbstractContextManager[Repository]:
        return locked(self.root, self.timeout)

    @contextmanager
    def _turn(self, now: datetime) -> Iterator[Turn]:
        with self._locked() as repository:
            turn = Turn(repository, self.gate, now)
            turn.take_in_hand_edits()
            yield turn


def _report(turn: Turn) -> Report:
    return Report(turn.snapshot, turn.findings(with_logs=False), frozenset(turn.edits.held))
