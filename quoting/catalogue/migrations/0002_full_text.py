"""The full-text index over Part.terms.

SQLite drops a table's triggers when Django rebuilds it, so a migration that alters Part must
create them again.
"""

from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

_ADD = "INSERT INTO catalogue_search (rowid, terms) VALUES (new.id, new.terms);"
_REMOVE = (
    "INSERT INTO catalogue_search (catalogue_search, rowid, terms) "
    "VALUES ('delete', old.id, old.terms);"
)
STATEMENTS = {
    "sqlite": [
        "CREATE VIRTUAL TABLE catalogue_search USING fts5"
        "(terms, content=catalogue_part, content_rowid=id, tokenize=ascii, columnsize=0)",
        f"CREATE TRIGGER catalogue_added AFTER INSERT ON catalogue_part BEGIN {_ADD} END",
        f"CREATE TRIGGER catalogue_removed AFTER DELETE ON catalogue_part BEGIN {_REMOVE} END",
        "CREATE TRIGGER catalogue_reworded AFTER UPDATE OF terms ON catalogue_part "
        f"WHEN old.terms != new.terms BEGIN {_REMOVE} {_ADD} END",
    ],
    "postgresql": [
        "CREATE INDEX catalogue_search ON catalogue_part USING gin (to_tsvector('simple', terms))"
    ],
}


def index(apps: object, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in STATEMENTS[editor.connection.vendor]:
        editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("catalogue", "0001_initial")]
    operations = [migrations.RunPython(index)]
