"""Any table that people save, as rows of text: CSV, TSV, XLSX, XLS or ODS."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import partial
from itertools import islice
from typing import Any

from django.utils.translation import gettext as _
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from quoting.pricing.money import plain
from quoting.workshop.errors import Refused
from quoting.workshop.files import MEGABYTE, as_text

MAX_MEGABYTES = 60
MAX_UNZIPPED_MEGABYTES = 600
HEADER_WITHIN = 30  # rows
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

Line = list[str]
Recognise = Callable[[Sequence[str]], set[str]]


@dataclass(frozen=True)
class Table:
    sheet: str  # empty for a text file
    lines: Callable[[], Iterator[Line]]
    size: int  # about how many rows
    header: Line
    header_row: int  # 0 without a header
    width: int

    def rows(self) -> Iterator[tuple[int, Line]]:
        """With the numbers that a spreadsheet would show."""
        for number, line in enumerate(self.lines(), start=1):
            if number > self.header_row and any(map(str.strip, line)) and line != self.header:
                yield number, line

    def column(self, place: int) -> Iterator[str]:
        return (line[place].strip() for _number, line in self.rows() if len(line) > place)


def read_tables(content: bytes, name: str, recognise: Recognise) -> list[Table]:
    """One per sheet, the likeliest first. `recognise` names the known columns in a row."""
    if content.startswith(_WORKBOOK_SIGNATURES):
        tables = [_shape(*sheet, recognise) for sheet in _sheets(content, name)]
        if not tables:
            raise Refused(_("%s holds no visible sheet with anything in it.") % name)
        return sorted(tables, key=lambda table: -len(recognise(table.header)))
    text = as_text(content, name)
    size = max(text.count("\n"), text.count("\r"))
    readings = [_shape("", partial(_split, text, mark), size, recognise, mark) for mark in ",;\t|"]
    return [max(readings, key=lambda table: (len(recognise(table.header)), table.width))]


def check_width(line: Sequence[str], width: int) -> None:
    """A missing or extra cell shifts the others: `9,28` would be 9 € for a pack of 28."""
    if len(line) != width:
        message = _("it has %(found)d cells instead of %(expected)d")
        raise ValueError(message % {"found": len(line), "expected": width})


def _shape(
    sheet: str,
    lines: Callable[[], Iterator[Line]],
    size: int,
    known: Recognise,
    separator: str = "",
) -> Table:
    """The header is the early row, without a number in it, that names the most known columns."""
    start: list[Line] = []
    with suppress(Refused):  # under the wrong separator, any quotation mark may seem left open
        start.extend(islice(lines(), HEADER_WITHIN))
    scores = [0 if any(map(_is_number, line)) else len(known(line)) for line in start]
    if max(scores, default=0) >= 2:
        row = scores.index(max(scores))
        header = _as_wide_as_its_rows(start[row], start[row + 1 :], separator)
        return Table(sheet, lines, size, header, row + 1, len(header))
    widths = Counter(len(line) for line in start if line)
    return Table(sheet, lines, size, [], 0, widths.most_common(1)[0][0] if widths else 0)


def _as_wide_as_its_rows(header: Line, rows: list[Line], separator: str) -> Line:
    """Some exports end the header with a separator and not the rows, or the other way round."""
    widths = {len(row) for row in rows if row}
    if widths == {len(header) - 1} and not header[-1].strip():
        return header[:-1]
    # Between commas, the extra cell could as well come from a decimal number cut in two.
    is_spare = widths == {len(header) + 1} and not any(row[-1] for row in rows if row)
    if is_spare and separator != ",":
        return [*header, ""]
    return header


def _is_number(cell: str) -> bool:
    return cell.strip().replace(",", "").replace(".", "").isdigit()


def _split(text: str, separator: str) -> Iterator[Line]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    number = 0
    try:
        for line in reader:
            if reader.line_num > number + 1 and any(
                "\n" in cell and cell.count(separator) >= len(line) - 1 for cell in line
            ):
                raise csv.Error  # one cell has swallowed the rows after it
            number = reader.line_num
            yield line
    except csv.Error as error:
        message = _("Row %d cannot be read: it may open a quotation mark and never close it.")
        raise Refused(message % (number + 1)) from error


def _sheets(content: bytes, name: str) -> list[tuple[str, Callable[[], Iterator[Line]], int]]:
    try:
        if content.startswith(b"PK"):
            members = zipfile.ZipFile(io.BytesIO(content)).infolist()
            if sum(member.file_size for member in members) > MAX_UNZIPPED_MEGABYTES * MEGABYTE:
                message = _("%(name)s unpacks to more than the limit of %(limit)d MB.")
                raise Refused(message % {"name": name, "limit": MAX_UNZIPPED_MEGABYTES})
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        grids = {
            sheet.name: workbook.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            for sheet in workbook.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        }
        if content.startswith(b"PK"):
            _restore_zeros(content, grids)
    except (CalamineError, zipfile.BadZipFile) as error:
        message = _("%s is not a workbook that we can open. Is it damaged, or protected?")
        raise Refused(message % name) from error
    return [(sheet, partial(_as_lines, grid), len(grid)) for sheet, grid in grids.items() if grid]


def _restore_zeros(content: bytes, grids: dict[str, list[list[Any]]]) -> None:
    """The number 417 in the format `00000` is 00417, but the quick reader sees no formats."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    styles = archive.read("xl/styles.xml") if "xl/styles.xml" in archive.namelist() else b""
    if not re.search(rb'formatCode="00+"', styles):
        return
    import openpyxl  # slow to import, and seldom needed

    workbook = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    for name, grid in grids.items():
        for values, row in zip(grid, workbook[name].iter_rows(), strict=False):
            for place, cell in enumerate(row[: len(values)]):
                if type(cell.value) is int and re.fullmatch("00+", cell.number_format):
                    values[place] = str(cell.value).zfill(len(cell.number_format))


def _as_lines(grid: Sequence[Sequence[object]]) -> Iterator[Line]:
    return ([as_cell(value) for value in row] for row in grid)


def as_cell(value: object) -> str:
    """A typed value as text that has only one reading: 1.234 is written `1.2340`."""
    match value:
        case float() | Decimal():
            text = plain(Decimal(str(value)))
            return f"{text}0" if text[-4:-3] == "." else text
        case date():
            return value.isoformat()[:10]
        case None:
            return ""
    return str(value)
