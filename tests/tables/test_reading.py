import io

import openpyxl
import pytest

from quoting.tables.headers import Vocabulary
from quoting.tables.reading import read_single_table
from quoting.workshop.errors import Refused
from tests.support.workbooks import ods, xls, xlsx

KNOWN = Vocabulary(headings={"reference": "ref", "label": "libelle", "price": "prix"})
HEADER = ["Réf", "Libellé", "Prix"]
GRID = [["Tarif 2027"], [], HEADER, ["007", "Patins", 1.5]]


def rows(content):
    return list(read_single_table(content, "file", KNOWN).rows())


@pytest.mark.parametrize("write", [lambda grid: xlsx(Notice=[["Bonjour"]], Tarif=grid), xls, ods])
def test_a_workbook_gives_the_rows_under_its_header(write):
    assert rows(write(GRID)) == [(4, ["007", "Patins", "1.5"])]


@pytest.mark.parametrize("separator", ",;\t|")
def test_a_text_file_gives_the_rows_under_its_header(separator):
    text = "\n".join(separator.join(map(str, row)) for row in GRID)
    assert rows(text.encode()) == [(4, ["007", "Patins", "1.5"])]


def test_a_number_formatted_with_leading_zeros_keeps_them():
    workbook, file = openpyxl.Workbook(), io.BytesIO()
    workbook.active["B3"], workbook.active["C3"], workbook.active["D3"] = HEADER
    workbook.active["B4"], workbook.active["C4"], workbook.active["D4"] = 417, "Patins", 3
    workbook.active["B4"].number_format = "00000"
    workbook.save(file)
    [(_number, line)] = rows(file.getvalue())
    assert line[-3:] == ["00417", "Patins", "3"]


def test_a_damaged_workbook_is_refused():
    with pytest.raises(Refused, match="damaged"):
        rows(xlsx(Tarif=GRID)[:900])


def test_a_quotation_mark_left_open_does_not_swallow_rows():
    with pytest.raises(Refused, match="quotation mark"):
        rows('Réf;Libellé;Prix\nA;Selle;9\nB;"Pneu;3\nC;Pièce;4\n'.encode())


def test_several_sheets_alike_are_no_single_table():
    with pytest.raises(Refused, match="Été, Hiver"):
        rows(xlsx(Été=GRID, Hiver=GRID))
