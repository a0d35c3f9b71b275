"""CSV as French spreadsheets expect it: a byte-order mark, semicolons and decimal commas."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal


def as_csv(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    yield "\ufeff".encode() + _line(columns)
    yield from map(_line, rows)


def _line(values: Sequence[object]) -> bytes:
    line = io.StringIO()
    csv.writer(line, delimiter=";", quoting=csv.QUOTE_ALL).writerow(map(_as_text, values))
    return line.getvalue().encode(errors="backslashreplace")


def _as_text(value: object) -> str:
    match value:
        case None:
            return ""
        case Decimal():
            return f"{value:f}".replace(".", ",")
        case dict() | bool():
            return json.dumps(value, ensure_ascii=False)
    text = str(value)
    # A spreadsheet would run a cell that starts like this.
    return f"'{text}" if text.lstrip()[:1] in ("=", "+", "-", "@") else text
