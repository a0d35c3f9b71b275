"""The data folder's lock: shared by commands, exclusive for a restore or a move."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.utils.translation import gettext as _

from quoting.workshop.errors import Refused


@contextmanager
def shared() -> Iterator[None]:
    busy = Refused(_("The data is being restored or moved. Try again when that has ended."))
    with _locked(fcntl.LOCK_SH, busy):
        if _marker().exists():
            raise Refused(_("A restore was cut short. Run “chiffreur restore FILE --replace”."))
        yield


@contextmanager
def exclusive() -> Iterator[None]:
    with _locked(fcntl.LOCK_EX, in_use()):
        yield


@contextmanager
def marked_unfinished() -> Iterator[None]:
    """Keep a marker file during the block, so that no command starts on half-restored data."""
    was_already = _marker().exists()
    _marker().touch()
    try:
        yield
    except BaseException:
        if not was_already:
            _marker().unlink()
        raise
    _marker().unlink()


def in_use() -> Refused:
    return Refused(
        _(
            "The installation is in use. Stop “chiffreur serve”, its workers on every machine "
            "and anything else that has the database open, then try again."
        )
    )


def _marker() -> Path:
    return Path(settings.DATA_FOLDER, "restore.unfinished")


@contextmanager
def _locked(mode: int, refusal: Refused) -> Iterator[None]:
    """Lock the folder, or raise `refusal`.

    Commands need a shared lock. filelock's only one is an SQLite file to be written, and this
    must hold on the folder whatever it contains.
    """
    descriptor = os.open(settings.DATA_FOLDER, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
        except BlockingIOError:
            raise refusal from None
        yield
    finally:
        os.close(descriptor)
