"""Whole installations inside the tests' own process, each with its data folder and database."""

import hashlib
import io
import json
import uuid
from contextlib import contextmanager

import environ
import psycopg
from django.core.management import call_command
from django.test import override_settings

from quoting.config import data_folder, settings
from quoting.operations.backup import databases, schema

_SQLITE = {
    "ENGINE": "django.db.backends.sqlite3",
    "OPTIONS": {"init_command": "PRAGMA journal_mode=WAL", "transaction_mode": "IMMEDIATE"},
}


@contextmanager
def opened(folder, url=""):
    """As a process that starts with this CHIFFREUR_DATA and DATABASE_URL would see it."""
    data_folder.prepare(folder)
    if url:
        database = environ.Env.db_url_config(url)
    else:
        database = _SQLITE | {"NAME": data_folder.database_file(folder)}
    own = {"DATA_FOLDER": folder, "SECRET_KEY": data_folder.secret_key(folder)}
    hashers = settings.PASSWORD_HASHERS  # the real ones
    with override_settings(**own, PASSWORD_HASHERS=hashers), databases.using(database):
        yield folder


def new_database(port, like=""):
    """Its URL. With no port it is empty, which means SQLite."""
    if not port:
        return ""
    server, name = f"postgres://postgres@127.0.0.1:{port}", f"t{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} TEMPLATE {like.split('/')[-1] or 'template1'}")
    return f"{server}/{name}"


def command(*arguments):
    call_command(*map(str, arguments), stdout=(output := io.StringIO()), stderr=output)
    return output.getvalue()


def contents(lengths=None):
    """By table, its number of rows and a digest of each column; of the first rows, if told."""
    found = {}
    for name, model in schema.models_after(schema.applied()).items():
        fields = model._meta.concrete_fields
        rows = list(model._base_manager.values_list("pk", *(each.attname for each in fields)))
        rows = sorted(rows)[: (lengths or {}).get(name)]  # here, since collations differ
        columns = {
            field.column: digest(
                json.dumps([row[n] for row in rows], sort_keys=True, default=_text)
            )
            for n, field in enumerate(fields, start=1)
        }
        found[name] = {"rows": len(rows), "columns": columns}
    return found


def files_in(folder):
    paths = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder).as_posix(): digest(path.read_bytes()) for path in paths}


def digest(content):
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()[
        :12
    ]


def _text(value):
    return bytes(value).hex() if isinstance(value, bytes | memoryview) else str(value)
