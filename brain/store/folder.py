"""The files that the owner sees and edits."""

import os
from collections.abc import Iterable
from pathlib import Path

from brain.documents import layout

_MAX_BYTES = 5_000_000


def read(root: Path) -> dict[str, str | None]:
    """Every Markdown file. None stands for one that is not plain UTF-8 text."""
    found = {}
    for parent, folders, names in os.walk(root):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for name in names:
            if name.endswith(".md") and not name.startswith("."):  # editors hide their backups
                file = Path(parent, name)
                path = file.relative_to(root).as_posix()
                printable = path.isprintable()
                found[path if printable else ascii(path)] = _text(file) if printable else None
    return found


def follow(root: Path, path: str, before: str | None, after: str) -> None:
    """Bring a file from one version to the next, unless a hand has changed it. Can be repeated."""
    file = root / path
    if not os.path.lexists(file):
        if before is None:
            write(root, path, after)
        return
    text = _text(file)
    if text is None or text == after:
        return
    if text == before:
        write(root, path, after)
    elif layout.is_log(path) and after.startswith(before or ""):
        growth = after.removeprefix(before or "")
        if growth not in text:
            write(root, path, text + growth)


def refill(root: Path, copy: Iterable[tuple[str, str]]) -> None:
    """Fill a folder that was emptied, which would otherwise pass for a memory that is new."""
    if (root / layout.MEMORY).exists() or (root / ".git" / "HEAD").exists():
        return
    (root / ".git").mkdir(exist_ok=True)
    # MEMORY.md comes last, so that after a crash the work is taken up again.
    for path, text in sorted(copy, key=lambda file: file[0] == layout.MEMORY):
        follow(root, path, None, text)


def write(root: Path, path: str, text: str) -> None:
    """Write atomically, so that a power cut leaves the old file or the new one."""
    file, scratch = root / path, root / ".git" / "chiffreur-scratch"
    file.parent.mkdir(parents=True, exist_ok=True)
    with scratch.open("wb") as stream:
        stream.write(text.encode())
        stream.flush()
        os.fsync(stream.fileno())
    scratch.replace(file)


def _text(file: Path) -> str | None:
    try:
        # A link would publish whatever it points at.
        if file.is_symlink() or not file.is_file() or file.stat().st_size > _MAX_BYTES:
            return None
        text = file.read_bytes().decode()
    except (OSError, UnicodeDecodeError):
        return None
    return None if "\0" in text else text
