"""New data is built aside, and takes the place of the old only once it is whole."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.db import connection, transaction

from quoting.operations import folder_lock
from quoting.operations.backup import archive, databases, disk
from quoting.operations.backup.archive import Backup

_STAGE = ".restoring"
_SQLITE_SUFFIXES = ("-wal", "-shm", "-journal", "")


def put_in_place(backup: Backup, aside: str, fill: Callable[[], None]) -> None:
    """`fill` loads the empty database. What is there now is kept under the name `aside`, if any."""
    folder: Path = settings.DATA_FOLDER
    stage = folder / _STAGE
    new, old = stage / "new", folder / aside if aside else stage / "old"
    shutil.rmtree(stage, ignore_errors=True)  # left by a restore that was killed
    try:
        new.mkdir(mode=0o700, parents=True)
        old.mkdir(mode=0o700)
        backup.extract_files(new)
        if connection.vendor == "postgresql":
            # One transaction, tables included. If its commit fails, the files go back too.
            with ExitStack() as until_committed, transaction.atomic():
                databases.clear_postgresql(aside if databases.own_tables() else "")
                with _as_installation(new, backup.key):
                    fill()
                until_committed.enter_context(_swapped(new, old))
        else:
            file = databases.sqlite_file()
            (new / file.name).touch(mode=0o600)
            connection.close()
            staged = connection.settings_dict | {"NAME": new / file.name}
            with databases.using(staged), _as_installation(new, backup.key):
                fill()
            with _swapped(new, old, *(Path(f"{file}{end}") for end in _SQLITE_SUFFIXES)):
                pass
        settings.SECRET_KEY = backup.key
    finally:
        shutil.rmtree(stage, ignore_errors=True)
        with suppress(OSError):
            old.rmdir()  # if nothing was kept in it


@contextmanager
def _swapped(new: Path, old: Path, *database: Path) -> Iterator[None]:
    """The installation's files go to `old` and those of `new` come in, unless the block fails."""
    names = [name for name in archive.FILES if name != archive.KEY or not settings.GIVEN_KEY]
    places = [*(settings.DATA_FOLDER / name for name in names), *database]
    leaving = [(place, old / place.name) for place in places]
    coming = [(new / place.name, place) for place in places]
    disk.flush(new.rglob("*"))
    with folder_lock.marked_unfinished(), disk.moved(leaving + coming):
        disk.flush([old, settings.DATA_FOLDER])
        yield


@contextmanager
def _as_installation(folder: Path, key: str) -> Iterator[None]:
    """Point the settings at the backup's key and files, for the migrations and the log."""
    usual = settings.DATA_FOLDER, settings.SECRET_KEY
    settings.DATA_FOLDER, settings.SECRET_KEY = folder, key
    try:
        yield
    finally:
        settings.DATA_FOLDER, settings.SECRET_KEY = usual
