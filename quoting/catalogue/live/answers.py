"""A live supplier's answer as rows, read by the same rules as a file's, and kept for a while."""

import hashlib
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from django.utils import timezone
from django.utils.translation import gettext as _

from quoting.catalogue.lists.layout import NUMBERS
from quoting.catalogue.lists.price_file import PriceFile
from quoting.catalogue.lists.rows import RowReader
from quoting.catalogue.lists.suspicions import looks_like_grams
from quoting.catalogue.live import calls
from quoting.catalogue.models import LiveAnswer
from quoting.tables.workbook_reader import as_cell
from quoting.workshop import vault
from quoting.workshop.configuration import Configuration
from quoting.workshop.errors import Refused
from quoting.workshop.sections import Source

MAX_ROWS = 300
_BLANK_HAS_A_MEANING = ("pack_size", "condition", "available", "ships_from")

Lines = list[list[str]]


def credential_name(supplier: str, url: str) -> str:
    """The credential's name in the vault. It holds the host, so no other host is sent it."""
    return f"source:{supplier}:{urlsplit(url).netloc}"


def cached(supplier: str, source: Source, query: str) -> Lines | None:
    fresh = LiveAnswer.objects.filter(key=_key(supplier, source, query), until__gt=timezone.now())
    return fresh.values_list("lines", flat=True).first()


def fetch(supplier: str, source: Source, query: str) -> Lines:
    document = calls.ask(source, vault.read(credential_name(supplier, source.url)), query)
    found = _follow(document, source.rows_path)
    items = [found] if isinstance(found, dict) else found
    if not isinstance(items, list):
        raise Refused(_("The answer holds no list of parts at “%s”.") % source.rows_path)
    _check(items, source)
    lines = [_line(item, source) for item in items[:MAX_ROWS]]
    now = timezone.now()
    LiveAnswer.objects.filter(until__lte=now).delete()
    kept = {"lines": lines, "until": now + timedelta(minutes=source.cache_minutes)}
    LiveAnswer.objects.update_or_create(key=_key(supplier, source, query), defaults=kept)
    return lines


def as_rows(lines: Lines, source: Source, config: Configuration) -> PriceFile:
    places: dict[str, int] = {field: place for place, field in enumerate(sorted(source.fields))}
    reader = RowReader(places, {name: {".": True} for name in NUMBERS}, config)
    file = PriceFile(urlsplit(source.url).netloc)
    for number, line in enumerate(lines, start=1):
        file.take(number, line, reader, len(places))
    return file


def _line(item: Any, source: Source) -> list[str]:
    line = []
    for field, path in sorted(source.fields.items()):
        value = _follow(item, path)
        # Null is not blank: an unknown pack size is not a pack of one. The row gets skipped.
        unknown = "?" if field in _BLANK_HAS_A_MEANING else ""
        line.append(unknown if value is None else _storable(as_cell(value)))
    return line


def _check(items: list[Any], source: Source) -> None:
    for field in ("reference", "label", "price"):
        if items and all(_follow(item, source.fields[field]) is None for item in items):
            raise Refused(_("No part in the answer has a field “%s”.") % source.fields[field])
    path = source.fields.get("weight_kg")
    if path and looks_like_grams(as_cell(_follow(item, path)) for item in items):
        raise Refused(_("The weights look like grams, not kilograms."))


def _storable(cell: str) -> str:
    """The cell as a database can store it. A control character still gets the row skipped."""
    return cell[:400].replace("\x00", "\x01").encode(errors="replace").decode()


def _follow(document: Any, path: str) -> Any:
    for step in filter(None, path.split(".")):
        document = document.get(step) if isinstance(document, dict) else None
    return document


def _key(supplier: str, source: Source, query: str) -> str:
    return hashlib.sha256(repr((supplier, source.model_dump_json(), query)).encode()).hexdigest()
