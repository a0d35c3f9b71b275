"""Database outages. They are no fault of the current work, which must be tried again."""

import time
from collections.abc import Callable

from django.db import InterfaceError, OperationalError, connection

DATABASE_AWAY = (OperationalError, InterfaceError)
RETRY_TIMEOUT_SECONDS = 60


def retry(write: Callable[[], None]) -> None:
    """Retry a write while the database is down.

    It records an outside event, such as a sent mail.
    """
    deadline = time.monotonic() + RETRY_TIMEOUT_SECONDS
    while True:
        try:
            return write()
        except DATABASE_AWAY:
            if time.monotonic() > deadline:
                raise
            connection.close()
            time.sleep(0.5)
