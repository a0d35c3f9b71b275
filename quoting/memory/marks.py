"""Digests of the files' sizes and times, which show a hand edit without reading any file."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from brain.documents import layout


def of_rules(folder: Path, gate_state: str) -> str:
    """A digest of the rule and lesson files, and of the gate's state, which findings depend on."""
    return _mark([*folder.glob("*.md"), *folder.glob(f"{layout.LESSONS}**/*.md")], gate_state)


def of_logs(folder: Path) -> str:
    return _mark(folder.glob(f"{layout.LOGS}**/*.md"))


def _mark(files: Iterable[Path], also: str = "") -> str:
    marks = []
    for path in sorted(files):
        with suppress(FileNotFoundError):  # an editor saves by renaming
            status = path.lstat()
            marks.append((str(path), status.st_size, status.st_mtime_ns))
    return hashlib.blake2b(repr((marks, also)).encode(), digest_size=16).hexdigest()
