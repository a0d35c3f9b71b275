"""From a supplier's CSV file to rows."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from quoting.catalogue import cells, columns
from quoting.catalogue.offers import Row
from quoting.workshop.configuration import Configuration
from quoting.workshop.errors import Refused
from quoting.workshop.sections import customs_digits
from quoting.workshop.words import fold

MAX_MEGABYTES = 100
HEADER_WITHIN = 30  # rows
NUMBERS = ("price", "pack_size", "weight_kg")
_MARKER = re.compile(r"(?P<gone>\bepuisee?\b)|\b(?:occasion|reconditionnee?)\b(?!.*epuise)")
_INVISIBLE = re.compile("[\u200b\u200d\u200e\u200f\ufeff\u00ad]")


class Skipped(NamedTuple):
    row: int
    why: str

    def __str__(self) -> str:
        return _("Row %(row)d was skipped: %(why)s") % self._asdict()


@dataclass
class PriceFile:
    rows: dict[str, Row] = field(default_factory=dict)
    skipped: list[Skipped] = field(default_factory=list)
    unreadable: set[str] = field(default_factory=set)  # references whose row was skipped
    ignored_columns: list[str] = field(default_factory=list)


def read(text: str, config: Configuration) -> PriceFile:
    separator, header_row, header = _find_header(text)
    places, ignored = columns.locate(header)
    marks = {
        name: cells.decimal_mark(
            cells.without_unit(name, line[places[name]].strip())
            for _row, line in _lines(text, separator, header_row)
            if len(line) > places[name]
        )
        for name in NUMBERS
        if name in places
    }
    reader = _RowReader(places, len(header), marks, config)
    result = PriceFile(ignored_columns=ignored)
    for number, line in _lines(text, separator, header_row):
        if any("\n" in cell and cell.count(separator) >= len(header) - 1 for cell in line):
            raise _unclosed_quote(number)  # one cell has swallowed the rows after it
        if any(map(str.strip, line)) and line != header:
            _take(result, reader, number, line)
    if not result.rows:
        causes = map(str, result.skipped[:5])
        raise Refused("\n".join([_("The file holds no usable row."), *causes]))
    return result


def _take(result: PriceFile, reader: "_RowReader", number: int, line: list[str]) -> None:
    reference = reader.reference(line)
    try:
        row = reader.read(line)
        if reference in result.unreadable or result.rows.get(reference, row) != row:
            raise ValueError(_("“%s” is listed more than once, differently") % reference)
    except ValueError as error:
        result.skipped.append(Skipped(number, str(error)))
        result.unreadable.add(reference)
        result.rows.pop(reference, None)  # neither of two rival rows can be trusted
    else:
        result.rows[reference] = row


def _lines(text: str, separator: str, after: int) -> Iterator[tuple[int, list[str]]]:
    """Rows with the numbers that a spreadsheet would show."""
    number = 0
    try:
        lines = csv.reader(
            io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True
        )
        for number, line in enumerate(lines, start=1):
            if number > after:
                yield number, line
    except csv.Error as error:
        raise _unclosed_quote(number + 1) from error


def _unclosed_quote(row: int) -> Refused:
    message = _("Row %d cannot be read: it may open a quotation mark and never close it.")
    return Refused(message % row)


def _find_header(text: str) -> tuple[str, int, list[str]]:
    """The header is the early row, under any separator, that names the most columns we know."""
    known, separator, number, line = max(
        (
            (len(columns.recognised(line)), separator, number, line)
            for separator in ",;\t|"
            for number, line in islice(_lines(text[:50_000], separator, 0), HEADER_WITHIN)
        ),
        key=lambda candidate: candidate[0],
        default=(0, "", 0, []),
    )
    if known < 2:
        message = _("No header was found. The first row must name the columns, at least: %s.")
        raise Refused(message % ", ".join(columns.REQUIRED))
    return separator, number, line


class _RowReader:
    def __init__(
        self,
        places: dict[str, int],
        width: int,
        marks: dict[str, str | None],
        config: Configuration,
    ) -> None:
        self._places = places
        self._width = width
        self._config = config
        # In the order of Row's fields.
        readers: dict[str, Callable[[str], Any]] = {
            "reference": lambda cell: cells.text(cell, 80, required=True),
            "label": lambda cell: cells.text(cell, 300, required=True),
            "category": lambda cell: cells.text(cell, 120),
            "price": lambda cell: cells.number(cells.without_unit("price", cell), marks["price"]),
            "pack_size": lambda cell: cells.pack_size(cell, marks.get("pack_size")),
            "weight_kg": lambda cell: cells.number(
                cells.without_unit("weight_kg", cell), marks.get("weight_kg")
            ),
            "customs_code": lambda cell: cell and customs_digits(cell),
            "condition": lambda cell: cells.choice(cell, cells.USED),
            "available": lambda cell: cells.choice(cell, cells.AVAILABLE),
            "ships_from": self._place,
        }
        self._plan = [(name, places.get(name), _memo(read)) for name, read in readers.items()]

    def reference(self, line: list[str]) -> str:
        place = self._places["reference"]
        return _tidy(line[place]) if place < len(line) else ""

    def read(self, line: list[str]) -> Row:
        if len(line) > self._width:
            raise ValueError(_("it has more cells than the header; is a separator inside a value?"))
        if len(line) < self._width:
            raise ValueError(_("it has fewer cells than the header"))
        values = []
        for name, place, read_cell in self._plan:
            cell = "" if place is None else line[place]
            try:
                values.append(read_cell(cell))
            except ValueError as error:
                raise ValueError(f"{name} “{_tidy(cell)[:40]}”: {error}") from error
        row = Row(*values)
        # Some suppliers have no column for these, and say so in the label.
        if marker := _MARKER.search(fold(row.label)):
            row = row._replace(available=False) if marker["gone"] else row._replace(used=True)
        return row

    def _place(self, cell: str) -> str:
        if cell and not self._config.knows_place(cell.upper()):
            raise ValueError(_("it is not the code of a country or territory, such as FR or RE"))
        return cell.upper()


def _memo(read: Callable[[str], Any]) -> Callable[[str], Any]:
    """Most columns repeat a few values."""
    return lru_cache(maxsize=10_000)(lambda cell: read(_tidy(cell)))


def _tidy(cell: str) -> str:
    return " ".join(_INVISIBLE.sub("", cell).split())
