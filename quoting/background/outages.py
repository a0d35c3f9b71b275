"""A database that is away is no fault of the work in hand, which must be taken up again."""

import time
from collections.abc import Callable

from django.db import InterfaceError, OperationalError, connection

DATABASE_AWAY = (OperationalError, InterfaceError)
PATIENCE_SECONDS = 60


def insist(write: Callable[[], None]) -> None:
    """For the record of what has happened outside, and cannot be done over."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return write()
        except DATABASE_AWAY:
            if time.monotonic() > deadline:
                raise
            connection.close()
            time.sleep(0.5)
