"""Every table, out of one database and into an empty one, a few rows at a time."""

import json
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from django.db import connection, transaction
from django.db.models import AutoField, BinaryField, Field, JSONField, Model

from quoting.operations.backup import archive, schema, values
from quoting.operations.backup.archive import Backup, Table
from quoting.operations.backup.mending import Mender

_ROWS_AT_ONCE, _DOCUMENTS_AT_ONCE = 1000, 100
_SQLITE_PARAMETERS = 900  # in a statement, which every build allows
Fields = Sequence["Field[Any, Any]"]


def save(writer: archive.Writer, models: schema.Models) -> dict[str, Table]:
    """Write every table to the archive. Call it inside `databases.snapshot()`."""
    tables = {}
    for name, model in models.items():
        fields = _written_fields(model)
        rows = model._base_manager.order_by("pk").values_list(*(each.attname for each in fields))
        lines = map(values.line, rows.iterator(_batch_size(fields)))
        tables[name] = Table(
            columns=[each.column for each in fields],
            rows=writer.add(archive.member_of(name), lines),
            last_id=_last_id(model),
        )
    return tables


def load(backup: Backup, mender: Mender) -> None:
    """Build the tables as they were, fill them, and bring them up to this release.

    Rows are only ever inserted, so append-only triggers stay on, and the search index fills itself.
    """
    manifest = backup.manifest
    schema.migrate(manifest.migrations)
    models = schema.models_after(manifest.migrations)
    if models.keys() - manifest.tables.keys():
        raise archive.damaged(archive.MANIFEST)
    with transaction.atomic():  # foreign keys are checked at its end, so any order will do
        for name, model in models.items():
            _fill(model, manifest.tables[name], backup.lines(name), mender)
        mender.refuse_unless_allowed()
        connection.check_constraints()
    schema.migrate()
    if connection.vendor == "postgresql":  # or the first searches would ignore their index
        with connection.cursor() as cursor:
            for name in connection.introspection.django_table_names(only_existing=True):
                cursor.execute(f"ANALYZE {connection.ops.quote_name(name)}")


def _written_fields(model: type[Model]) -> Fields:
    """Without the columns that the database computes, which it lets nobody write."""
    return [each for each in model._meta.local_concrete_fields if not each.generated]


def _fill(model: type[Model], table: Table, lines: Iterator[bytes], mender: Mender) -> None:
    name, quote = model._meta.db_table, connection.ops.quote_name
    by_column = {str(each.column): each for each in _written_fields(model)}
    if sorted(by_column) != sorted(table.columns):
        raise archive.damaged(archive.MANIFEST)
    fields = [by_column[column] for column in table.columns]
    target = f"{quote(name)} ({', '.join(map(quote, table.columns))})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if model._base_manager.exists():  # put there by a migration; the backup has its own
            cursor.execute(f"DELETE FROM {quote(name)}")
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in _rows(lines, fields, mender):
                    copy.write_row(row)
        else:
            # Many rows a statement, since the search index is flushed after each statement.
            rows, slots = _rows(lines, fields, None), f"({', '.join(['%s'] * len(fields))})"
            size = min(_batch_size(fields), _SQLITE_PARAMETERS // len(fields))
            while batch := list(islice(rows, size)):
                statement = f"INSERT INTO {target} VALUES {', '.join([slots] * len(batch))}"
                cursor.execute(statement, [value for row in batch for value in row])
    if model._base_manager.count() != table.rows:
        raise archive.damaged(archive.member_of(name))
    _continue_ids(model, table.last_id)


def _rows(lines: Iterator[bytes], fields: Fields, mender: Mender | None) -> Iterator[list[Any]]:
    converters = [(index, values.converter(field)) for index, field in enumerate(fields)]
    needed = [(index, convert) for index, convert in converters if convert]
    for line in lines:
        row = json.loads(line)
        if mender:
            mender.mend(row, fields)
        for index, convert in needed:
            row[index] = convert(row[index])
        yield row


def _batch_size(fields: Fields) -> int:
    if any(isinstance(each, BinaryField) for each in fields):  # one can hold many megabytes
        return 1
    is_bulky = any(isinstance(each, JSONField) for each in fields)
    return _DOCUMENTS_AT_ONCE if is_bulky else _ROWS_AT_ONCE


def _last_id(model: type[Model]) -> int:
    name, key = model._meta.db_table, model._meta.pk
    if not isinstance(key, AutoField):
        return 0
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            query = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))"
            cursor.execute(query, [name, key.column])
        else:
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [name])
        given = cursor.fetchone()[0] or 0
    return max(given, model._base_manager.order_by("pk").values_list("pk", flat=True).last() or 0)


def _continue_ids(model: type[Model], last_id: int) -> None:
    if not last_id:
        return
    name = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            query = "SELECT setval(pg_get_serial_sequence(%s, %s), %s)"
            cursor.execute(query, [name, model._meta.pk.column, last_id])
        else:
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [name])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [name, last_id])
