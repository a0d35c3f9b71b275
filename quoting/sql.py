"""Plain SQL, for the statements that every quote makes.

The ORM takes five to ten times longer to build one of these than the database takes to run it.
Anywhere else, use the ORM.
"""

from collections.abc import Mapping
from typing import Any, TypeVar

from django.db import connection
from django.db.backends.utils import CursorWrapper
from django.db.models import Model
from django.db.models.query import RawQuerySet

Row = TypeVar("Row", bound=Model)


def rows(statement: str, *values: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(statement, values)
        return list(cursor.fetchall())


def value(statement: str, *values: Any) -> Any:
    """The first column of the first row, or None."""
    return next((row[0] for row in rows(statement, *values)), None)


def run(statement: str, *values: Any) -> None:
    with connection.cursor() as cursor:
        cursor.execute(statement, values)


def select(model: type[Row], where: str, *values: Any) -> "RawQuerySet[Row]":
    return model._default_manager.raw(f"SELECT * FROM {model._meta.db_table} WHERE {where}", values)


def get(model: type[Row], pk: object) -> Row:
    [row] = select(model, "id = %s", pk)
    return row


def insert(row: Model) -> None:
    """A row that comes with its own key."""
    with connection.cursor() as cursor:
        stored = _as_stored(row, _fields(row), cursor)
        cursor.execute(
            f"INSERT INTO {row._meta.db_table} ({', '.join(stored)}) "
            f"VALUES ({', '.join(['%s'] * len(stored))})",
            list(stored.values()),
        )


def update(row: Model, changes: Mapping[str, object], where: str = "TRUE", *values: Any) -> bool:
    """Whether the stored row met the condition. The one in memory is left as it is."""
    meta = row._meta
    with connection.cursor() as cursor:
        stored = _as_stored(row, changes, cursor)
        cursor.execute(
            f"UPDATE {meta.db_table} SET {', '.join(f'{column} = %s' for column in stored)} "
            f'WHERE "{meta.pk.column}" = %s AND {where}',
            [*stored.values(), row.pk, *values],
        )
        return bool(cursor.rowcount)


def save(row: Model, *names: str) -> None:
    """These fields of a stored row, or all of them."""
    update(row, {name: getattr(row, name) for name in names} or _fields(row))


def _fields(row: Model) -> dict[str, object]:
    written = (field for field in row._meta.concrete_fields if not field.generated)
    return {field.attname: getattr(row, field.attname) for field in written}


def _as_stored(row: Model, given: Mapping[str, object], cursor: CursorWrapper) -> dict[str, Any]:
    """By quoted column. Each field prepares its value, as it does for the ORM."""
    fields: list[Any] = [row._meta.get_field(name) for name in given]
    return {
        f'"{field.column}"': field.get_db_prep_save(held, cursor.db)
        for field, held in zip(fields, given.values(), strict=True)
    }
