"""Text that SQLite stores and PostgreSQL does not: null characters, and overlong values."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db.models import CharField, Field, JSONField, TextField
from django.utils.translation import gettext as _

from quoting.workshop.errors import Refused

MAX_PLACES_SHOWN = 20
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


@dataclass
class Mender:
    is_allowed: bool
    count: int = 0
    places: list[str] = field(default_factory=list)  # the first few

    def mend(self, row: list[Any], fields: Sequence["Field[Any, Any]"]) -> None:
        for index, (column, value) in enumerate(zip(fields, row, strict=True)):
            if not value or not isinstance(column, CharField | TextField | JSONField):
                continue
            mended = _storable(value)
            if isinstance(column, CharField):
                mended = mended[: column.max_length]
            if mended != value:
                self._note(column, row[fields.index(column.model._meta.pk)])
                row[index] = mended

    def refuse_unless_allowed(self) -> None:
        if self.count and not self.is_allowed:
            message = _(
                "PostgreSQL cannot store some text, which is too long or holds a null character. "
                "Values: %(count)d, in %(places)s. Nothing was changed. Add --mend-text to cut "
                "what is too long and to replace those characters."
            )
            raise Refused(message % self._facts())

    def in_words(self) -> list[str]:
        message = _("Values mended for PostgreSQL: %(count)d, in %(places)s.")
        return [message % self._facts()] if self.count else []

    def _note(self, column: "Field[Any, Any]", key: object) -> None:
        self.count += 1
        if self.count <= MAX_PLACES_SHOWN:
            self.places.append(f"{column.model._meta.db_table}.{column.column} #{key!r}")

    def _facts(self) -> dict[str, object]:
        return {"count": self.count, "places": ", ".join(self.places)}


def _storable(value: Any) -> Any:
    if isinstance(value, str):
        return _UNSTORABLE.sub("\ufffd", value)
    if isinstance(value, list):
        return list(map(_storable, value))
    if isinstance(value, dict):
        return {_storable(key): _storable(each) for key, each in value.items()}
    return value
