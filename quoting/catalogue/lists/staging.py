"""Rows wait in a temporary table, so that one statement then puts them all in force.

Filling it takes no lock, and the rows need not be held in memory. Models would be far slower.
"""

from collections.abc import Iterable, Sequence

from django.db import connection

from quoting.catalogue.models import ROW_COLUMNS

MANY = 1000  # rows
_COLUMNS = (*ROW_COLUMNS, "fingerprint", "terms")
_NAMES = ", ".join(_COLUMNS)


def stage(rows: Iterable[Sequence[object]]) -> None:
    """Fill the temporary table. Each item is a Row, its fingerprint and its terms."""
    with connection.cursor() as cursor:
        cursor.execute("DROP TABLE IF EXISTS staged_part")
        cursor.execute(
            f"CREATE TEMP TABLE staged_part AS SELECT {_NAMES} FROM catalogue_part LIMIT 0"
        )
        if connection.vendor == "postgresql":
            with cursor.cursor.copy("COPY staged_part FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
            return
        cursor.execute("SAVEPOINT staging")  # one transaction, without the lock that Django's takes
        try:
            # On the driver's connection, since Django's cursor keeps every row until the last.
            slots = ", ".join("?" * len(_COLUMNS))
            connection.connection.executemany(f"INSERT INTO staged_part VALUES ({slots})", rows)
        finally:
            cursor.execute("RELEASE staging")


def put_in_force(supplier: str) -> None:
    changes = ", ".join(
        f"{name} = excluded.{name}" for name in (*_COLUMNS[1:], "vanished", "withheld")
    )
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO catalogue_part (supplier, vanished, withheld, {_NAMES}) "
            f"SELECT %s, FALSE, '', {_NAMES} FROM staged_part WHERE TRUE "  # SQLite wants a WHERE
            f"ON CONFLICT (supplier, reference) DO UPDATE SET {changes}",
            [supplier],
        )
        if connection.vendor == "postgresql" and cursor.rowcount > MANY:
            # Until autovacuum does both, searches would pass the index by and read every part.
            cursor.execute("SELECT gin_clean_pending_list('catalogue_search')")
            cursor.execute("ANALYZE catalogue_part")
        cursor.execute("DROP TABLE staged_part")
