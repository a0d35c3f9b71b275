"""One turn at the repository: take in the hand edits, then commit what the caller asks."""

import hashlib
from collections.abc import Mapping
from datetime import datetime

from brain import facts, review
from brain.changes import DESK, Kind
from brain.documents import defaults, layout, logs
from brain.facts import Event, Fact, What
from brain.findings import Finding
from brain.privacy.gate import Gate
from brain.snapshot import Snapshot
from brain.store import commits, folder
from brain.store.repository import Repository

PROGRAM, HAND = "chiffreur", "hand"


class Turn:
    def __init__(self, repository: Repository, gate: Gate, now: datetime) -> None:
        self.repository, self._gate, self._now = repository, gate, now
        self.snapshot = repository.snapshot()
        self._folder = folder.read(repository.root)
        self.edits = review.hand_edits(gate, self.snapshot.files, self._folder)
        self._in_git = [
            finding
            for path, text in repository.unpublished_in_git()
            if text != self._folder.get(path)
            for finding in gate.findings(path, text)
        ]

    def findings(self, with_logs: bool) -> tuple[Finding, ...]:
        """The findings on held, staged and published files. Logs are slow, and so optional."""
        published = [
            finding
            for path, text in self.snapshot.files.items()
            if with_logs or not layout.is_log(path)
            for finding in review.findings(self._gate, path, text)
        ]
        held = [finding for found in self.edits.held.values() for finding in found]
        return tuple({repr(each): each for each in held + self._in_git + published}.values())

    def take_in_hand_edits(self) -> None:
        if not self.snapshot.commit:
            first = defaults.first_files(self._now.date())
            self.commit(Kind.START, first | self.edits.accepted)
        elif self.edits.accepted or self.repository.has_hand_commit:
            self.commit(Kind.HAND_EDIT, self.edits.accepted, HAND)
        self.log([self._held_event(path) for path in self.edits.held])

    def log(self, events: list[Event]) -> None:
        additions = [facts.addition(event, self._gate.filtered) for event in events]
        if grown := logs.appended(self.snapshot.files, additions):
            self.commit(Kind.LOG, grown)

    def commit(
        self,
        kind: Kind,
        writes: Mapping[str, str | None],
        author: str = PROGRAM,
        event_id: str = "",
    ) -> None:
        commit = self.repository.commit(writes, author, commits.message(kind, event_id), self._now)
        files = {**self.snapshot.files, **writes}
        self.snapshot = Snapshot(commit, {p: text for p, text in files.items() if text is not None})

    def _held_event(self, path: str) -> Event:
        """The event that logs a held file, once a day for as long as it is held."""
        digest = hashlib.sha256(path.encode()).hexdigest()[:8]
        codes = dict.fromkeys(finding.code.value for finding in self.edits.held[path])
        fact = Fact(What.EDIT_HELD, (path, *codes))
        return Event(f"held:{self._now:%Y%m%d}x{digest}", DESK, self._now, (fact,))
