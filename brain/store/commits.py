"""The published commits, newest first."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone

from dulwich.objects import Commit, ObjectID

from brain.changes import Kind
from brain.diffs import FileDiff
from brain.findings import Code, CodedRefusal, Finding
from brain.store import objects
from brain.store.repository import Repository

_TRAILERS = re.compile(r"\nKind: (\w+)\n(?:Event: (\S+)\n)?$")


@dataclass(frozen=True)
class Revision:
    commit: str
    at: datetime
    author: str
    kind: Kind
    event_id: str


def message(kind: Kind, event_id: str = "") -> str:
    return f"{kind.value}\n\nKind: {kind.name}\n" + (f"Event: {event_id}\n" if event_id else "")


def revisions(repository: Repository) -> Iterator[Revision]:
    commit_id = repository.published
    while commit_id:
        commit = objects.commit_of(repository.repo, commit_id)
        revision = _revision(commit)
        yield revision
        # What precedes the start was made by hand, and never met the gate.
        commit_id = None if revision.kind is Kind.START else commit.parents[0]


def find(repository: Repository, change: str) -> Revision:
    """The revision with this commit id or decision id."""
    for revision in revisions(repository):
        if change and change in (revision.commit, revision.event_id):
            return revision
    raise CodedRefusal(Finding(Code.UNKNOWN_CHANGE))


def diffs(repository: Repository, revision: Revision) -> list[FileDiff]:
    repo, commit = repository.repo, ObjectID(revision.commit.encode())
    parent = None if revision.kind is Kind.START else objects.commit_of(repo, commit).parents[0]
    return objects.diffs(repo, parent, commit)


def _revision(commit: Commit) -> Revision:
    trailers = _TRAILERS.search(commit.message.decode())
    assert trailers, "every first parent was written by message()"
    zone = timezone(timedelta(seconds=commit.commit_timezone))
    return Revision(
        commit=commit.id.decode(),
        at=datetime.fromtimestamp(commit.commit_time, zone),
        author=commit.author.decode().removesuffix(" <>"),
        kind=Kind[trailers[1]],
        event_id=trailers[2] or "",
    )
