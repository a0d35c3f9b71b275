"""Workbooks in each format, from rows."""

import io

import openpyxl
import xlwt
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P


def xlsx(**sheets):
    workbook, file = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(file)
    return file.getvalue()


def xls(rows):
    workbook, file = xlwt.Workbook(), io.BytesIO()
    sheet = workbook.add_sheet("Tarif")
    for y, row in enumerate(rows):
        for x, value in enumerate(row):
            sheet.write(y, x, value)
    workbook.save(file)
    return file.getvalue()


def ods(rows):
    document, table, file = OpenDocumentSpreadsheet(), Table(name="Tarif"), io.BytesIO()
    for row in rows:
        table.addElement(line := TableRow())
        for value in row or [""]:
            typed = {} if isinstance(value, str) else {"valuetype": "float", "value": value}
            line.addElement(cell := TableCell(**({"valuetype": "string"} | typed)))
            cell.addElement(P(text=str(value)))
    document.spreadsheet.addElement(table)
    document.write(file)
    return file.getvalue()
