"""A lock for slow work, across every process of the installation. It ends with its holder."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import connection
from filelock import FileLock

from quoting import write_lock


@contextmanager
def exclusive(name: str) -> Iterator[None]:
    write_lock.forbid("Waiting for a lock")
    if connection.vendor != "postgresql":  # then every process has the same data folder
        with FileLock(settings.DATA_FOLDER / f"{name}.lock"):
            yield
        return
    key = [zlib.crc32(name.encode())]
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", key)
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", key)
