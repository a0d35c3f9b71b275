"""Rows as lines of JSON, the same from either database, and back into either."""

import base64
import json
from collections.abc import Callable
from typing import Any

from django.db import connections, models
from django.db.models import Field

_AS_THEY_ARE = (models.CharField, models.TextField, models.IntegerField, models.BooleanField)


def _as_text(value: object) -> str:
    """In the form that the field's `to_python` reads."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


_encode = json.JSONEncoder(separators=(",", ":"), default=_as_text).encode


def line(row: tuple[Any, ...]) -> bytes:
    return f"{_encode(row)}\n".encode()


def converter(field: "Field[Any, Any]") -> Callable[[Any], Any] | None:
    """From JSON's value to the driver's; None where they are the same."""
    if isinstance(field, _AS_THEY_ARE):
        return None
    database = connections["default"]  # the proxy is slow, and this runs for every cell

    def convert(value: Any) -> Any:
        if value is None and field.null:
            return None
        return field.get_db_prep_value(field.to_python(value), database)

    return convert
