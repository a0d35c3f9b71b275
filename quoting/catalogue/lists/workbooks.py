"""The sheets of an XLSX, XLS or ODS file, as rows of text."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from functools import partial
from typing import Any

from django.utils.translation import gettext as _
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from quoting.pricing.money import plain
from quoting.workshop.errors import Refused
from quoting.workshop.files import MEGABYTE

MAX_UNZIPPED_MEGABYTES = 600
SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

Line = list[str]


def sheets(content: bytes, name: str) -> list[tuple[str, Callable[[], Iterator[Line]], int]]:
    """Each visible sheet's name, rows and size."""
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
