"""Changes to files that happen whole or not at all."""

import errno
import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO


@contextmanager
def new_file(path: Path) -> Iterator[IO[bytes]]:
    """Write a private file that gets its name only once it is on disk, and replaces none."""
    if os.path.lexists(path):  # rather than after all the work
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST))
    options = {"dir": path.parent, "prefix": ".chiffreur-", "suffix": ".part", "delete": False}
    with tempfile.NamedTemporaryFile(**options) as draft:  # type: ignore[call-overload]
        try:
            yield draft
            draft.flush()
            os.fsync(draft.fileno())
            _link_or_rename(Path(draft.name), path)
        finally:
            Path(draft.name).unlink(missing_ok=True)
    flush([path.parent])


@contextmanager
def moved(moves: Iterable[tuple[Path, Path]]) -> Iterator[None]:
    """Each source that exists goes to its destination, and back if anything then fails."""
    with ExitStack() as undo:
        for source, destination in moves:
            if os.path.lexists(source):
                source.rename(destination)
                undo.callback(destination.rename, source)
        yield
        undo.pop_all()


def flush(paths: Iterable[Path]) -> None:
    for path in paths:
        with suppress(*([OSError] if path.is_dir() else [])):  # some shares cannot, for a folder
            descriptor = os.open(path, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)


def _link_or_rename(draft: Path, path: Path) -> None:
    try:
        path.hardlink_to(draft)  # unlike a rename, it fails if the name is taken
    except OSError:  # it is, or this disk has no links
        if os.path.lexists(path):
            raise
        draft.rename(path)
