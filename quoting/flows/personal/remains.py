"""What SQLite's files still hold of rows that were deleted."""

from django.db import connection

PATIENCE_MS = 2000  # writers wait meanwhile


def wipe() -> None:
    """`secure_delete` zeroes the database's pages, but its write-ahead log has their old copies.

    A long reader, such as a backup, prevents this. Retention then does it at its next turn.
    """
    if connection.vendor != "sqlite":
        return
    with connection.cursor() as cursor:
        [usual] = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout={PATIENCE_MS}")
        try:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            cursor.execute(f"PRAGMA busy_timeout={usual}")
