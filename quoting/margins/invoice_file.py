"""Deliveries from a spreadsheet. One bad row refuses the file, since a sum would be wrong."""

import re
from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from django.utils.translation import gettext as _

from quoting.catalogue.lists import cells
from quoting.catalogue.lists.columns import squeezed
from quoting.catalogue.lists.tables import read_tables
from quoting.margins.deliveries import Invoice
from quoting.workshop.configuration import Configuration
from quoting.workshop.errors import Refused
from quoting.workshop.words import words

MAX_ROWS = 1000
_HEADINGS = {
    "supplier": "fournisseur, supplier",
    "received_on": "date, date de livraison, date de reception",
    "goods": "marchandises, montant marchandises, goods",
    "freight": "fret, transport, port, frais de port, freight",
    "levies": "taxes, octroi de mer, levies",
    "weight_kg": "poids, poids kg, weight, weight kg",
}
_FIELDS = {squeezed(name): field for field, known in _HEADINGS.items() for name in known.split(",")}


def read(content: bytes, name: str, config: Configuration) -> list[Invoice]:
    table = read_tables(content, name, _recognised)[0]
    fields = [_FIELDS.get(squeezed(heading), "") for heading in table.header]
    if any(fields.count(field) != 1 for field in Invoice._fields[:5]):
        message = _(
            "The file needs one column each for: Fournisseur, Date, Marchandises, Fret, Taxes."
        )
        raise Refused(message)
    rows = list(table.rows())
    if not 0 < len(rows) <= MAX_ROWS:
        raise Refused(_("The file must hold from 1 to %d deliveries.") % MAX_ROWS)
    marks = {field: cells.evident_mark(table.column(at)) for at, field in enumerate(fields)}
    invoices = []
    for number, line in rows:
        try:
            if len(line) != table.width:
                message = _("it has %(found)d cells instead of %(expected)d")
                raise ValueError(message % {"found": len(line), "expected": table.width})
            invoices.append(
                _invoice(dict(zip(fields, map(cells.tidy, line), strict=True)), marks, config)
            )
        except ValueError as error:
            raise Refused(_("Row %(row)d: %(why)s") % {"row": number, "why": error}) from error
    return invoices


def _recognised(line: Sequence[str]) -> set[str]:
    return {_FIELDS[key] for key in map(squeezed, line) if key in _FIELDS}


def _invoice(row: dict[str, str], marks: dict[str, cells.Marks], config: Configuration) -> Invoice:
    def number(field: str, unit: str = "price") -> Decimal | None:
        try:
            return cells.number(cells.without_unit(unit, row.get(field, "")), marks.get(field, {}))
        except ValueError as error:
            raise ValueError(f"“{row[field][:40]}”: {error}") from error

    named = words(row["supplier"])
    keys = [each.key for each in config.supplier if named in (words(each.key), words(each.name))]
    if len(keys) != 1:
        raise ValueError(_("there is no supplier “%s”") % row["supplier"][:40])
    goods, freight, levies = (number(field) for field in ("goods", "freight", "levies"))
    if not goods or freight is None or levies is None:
        raise ValueError(_("an amount is missing; write 0 where there was none"))
    day, weight = _day(row["received_on"]), number("weight_kg", "weight_kg")
    return Invoice(keys[0], day, round(goods, 2), round(freight, 2), round(levies, 2), weight)


def _day(cell: str) -> date:
    """The day comes first, as in French, unless the year does."""
    match = re.fullmatch(r"(\d{1,4})[-/.](\d{1,2})[-/.](\d{1,4})(?:[ T].*)?", cell)
    parts = list(match.groups()) if match else ["0"] * 3
    year, month, day = map(int, parts if len(parts[0]) == 4 else parts[::-1])
    try:
        return date(year + 2000 if year < 100 else year, month, day)
    except ValueError:
        raise ValueError(_("“%s” is not a date like 31/12/2026") % cell[:40]) from None
