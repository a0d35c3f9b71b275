"""A part keeps its supplier's family in place of a category, which is now worked out on reading."""

from collections import Counter
from collections.abc import Iterator
from importlib import import_module
from typing import Any

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from quoting.catalogue.lexicon import LexiconBuilder, family_term
from quoting.catalogue.lists import archive
from quoting.catalogue.lists.comparison import UNREADABLE, fingerprint
from quoting.catalogue.offers import Row


def read_families_back(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """The archive of each list in force holds its rows as the supplier wrote them."""
    lists = apps.get_model("catalogue", "PriceList").objects
    parts = apps.get_model("catalogue", "Part").objects
    for number in list(lists.filter(is_current=True).values_list("pk", flat=True)):
        stored = lists.get(pk=number)
        listed = parts.filter(supplier=stored.supplier, vanished=False)
        lexicon, sizes = LexiconBuilder(), Counter[str]()
        with editor.connection.cursor() as cursor:
            cursor.executemany(
                "UPDATE catalogue_part SET family = %s, fingerprint = %s, terms = %s WHERE id = %s",
                list(_rewritten(stored, listed, lexicon, sizes)),
            )
        lists.filter(pk=number).update(lexicon=lexicon.document(), family_sizes=sizes)


def _rewritten(
    stored: Any, parts: Any, lexicon: LexiconBuilder, sizes: Counter[str]
) -> Iterator[tuple[str, str, str, int]]:
    rows = archive.unpack(stored).rows
    for pk, reference, label, category in parts.values_list("pk", "reference", "label", "family"):
        # A part whose row was unreadable is in no archive, and has no price.
        row = rows.get(reference) or Row(reference, label, category)
        sizes[row.category] += 1
        terms = f"{lexicon.index_terms(row)} {family_term(stored.supplier, row.category)}"
        yield row.category, fingerprint(row) if reference in rows else UNREADABLE, terms, pk


def index_again(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """SQLite dropped the triggers when it rebuilt the table."""
    if editor.connection.vendor == "postgresql":
        editor.execute("ANALYZE catalogue_part")
        return
    first = import_module("quoting.catalogue.migrations.0002_full_text")
    _table, *triggers = first.STATEMENTS["sqlite"]
    for statement in triggers:
        editor.execute(statement)
    editor.execute("INSERT INTO catalogue_search (catalogue_search) VALUES ('rebuild')")


class Migration(migrations.Migration):
    dependencies = [("catalogue", "0004_lighter_full_text")]
    operations = [
        migrations.AddField("pricelist", "revised_at", models.DateTimeField(null=True)),
        migrations.RenameField("part", "category", "family"),
        migrations.AlterField("part", "family", models.CharField(blank=True, max_length=243)),
        migrations.RunPython(read_families_back),
        migrations.RunPython(index_again),
    ]
