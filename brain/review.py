"""Deciding which texts may be published: the privacy gate and the format checks together."""

from collections.abc import Mapping
from dataclasses import dataclass

from brain.documents import checks
from brain.findings import Code, Finding
from brain.privacy.gate import Gate


@dataclass(frozen=True)
class HandEdits:
    accepted: dict[str, str | None]  # None deletes
    held: dict[str, list[Finding]]


def findings(gate: Gate, path: str, text: str) -> list[Finding]:
    return gate.findings(path, text) + checks.format_findings(path, text)


def new_findings(gate: Gate, path: str, before: str | None, after: str) -> list[Finding]:
    """The findings of a change, without privacy findings on lines that are already published.

    It can only have become suspect through a new customer's name, and `check` reports it.
    """
    known = set() if before is None else {path, *before.splitlines()}
    lines = [path, *after.splitlines()]
    private = [each for each in gate.findings(path, after) if lines[each.line] not in known]
    return private + checks.format_findings(path, after)


def hand_edits(
    gate: Gate, published: Mapping[str, str], folder: Mapping[str, str | None]
) -> HandEdits:
    """Sort hand edits into accepted and held. A held file stops no other."""
    edits = HandEdits({}, {})
    for path in sorted({*published, *folder}):
        before, after = published.get(path), folder.get(path)
        if after is None and path in folder:
            edits.held[path] = [Finding(Code.NOT_TEXT, path)]
        elif after != before:
            # A folder that was copied without its history has no past to compare with.
            found = checks.record_findings(path, before, after) if published else []
            if after is not None:
                found += new_findings(gate, path, before, after)
            if found:
                edits.held[path] = found
            else:
                edits.accepted[path] = after
    return edits
