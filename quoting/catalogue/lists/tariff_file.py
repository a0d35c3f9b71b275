"""A territory's whole tariff, as levy rules."""

import re
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from django.utils.translation import gettext as _

from quoting.catalogue.lists import cells
from quoting.catalogue.lists.columns import squeezed
from quoting.catalogue.lists.price_file import Skipped
from quoting.catalogue.lists.tables import read_tables
from quoting.workshop.errors import Refused
from quoting.workshop.sections import customs_digits

# The internal rates (OMI, OMIR) are for local producers, and are left alone.
_HEADINGS = {
    "code": "code, codes, code nc, nc, nc8, nomenclature, code douanier, position, customs code, "
    "position tarifaire, code nomenclature",
    "OM": "om, ome, taux om, taux ome, octroi de mer, octroi de mer externe",
    "OMR": "omr, omer, taux omr, taux omer, octroi de mer regional, octroi de mer externe regional",
    "AIEM": "aiem",
}
_FIELDS = {squeezed(name): field for field, known in _HEADINGS.items() for name in known.split(",")}
_EXCEPTION = re.compile(r"^\s*ex\b|^\s*ex(?=\d)|\bex\s*$", re.IGNORECASE)

Rates = dict[str, Decimal]


class TariffFile(NamedTuple):
    rates: dict[str, Rates | None]  # by code; None where there is no single rate
    skipped: list[Skipped]


def read(content: bytes, name: str) -> TariffFile:
    table = read_tables(content, name, _recognised)[0]
    fields = [_FIELDS.get(squeezed(heading)) for heading in table.header]
    places = {field: at for at, field in enumerate(fields) if field}
    if "code" not in places or any(fields.count(field) > 1 for field in places):
        raise Refused(_("A tariff needs one column “code”, and one for each rate: OME, OMER."))
    if "OM" in places and "OMR" not in places:
        raise Refused(_("This tariff has no column for the regional rate (OMER)."))
    code_at = places.pop("code")

    readings: dict[str, list[Rates | None]] = defaultdict(list)
    skipped = []
    for number, line in table.rows():
        line += [""] * (table.width - len(line))
        if not any(line[at].strip() for at in places.values()):
            continue  # a chapter's title
        try:
            code = customs_digits(_EXCEPTION.sub("", line[code_at]))
        except ValueError as error:
            skipped.append(Skipped(number, f"“{line[code_at][:40]}”: {error}"))
            continue
        # Codes go by pairs of digits, and a spreadsheet drops a leading zero.
        code = code.zfill(len(code) + len(code) % 2)
        is_partial = _EXCEPTION.search(line[code_at]) or "ex" in map(str.lower, line)
        is_sure = not is_partial and len(line) == table.width
        readings[code].append(_rates(line, places) if is_sure else None)

    rates = {
        code: all_[0] if all_.count(all_[0]) == len(all_) else None
        for code, all_ in readings.items()
    }
    highest = max((max(each.values()) for each in rates.values() if each), default=None)
    if highest is None:
        raise Refused(_("The file holds no usable row."))
    if 0 < highest < 1:
        raise Refused(_("The rates look like fractions, such as 0.04. Write them as 4."))
    return TariffFile(rates, skipped)


def _recognised(line: Sequence[str]) -> set[str]:
    return {_FIELDS[key] for key in map(squeezed, line) if key in _FIELDS}


def _rates(line: Sequence[str], places: dict[str, int]) -> Rates | None:
    """An unreadable rate refuses its code; dropping the row would let a shorter code price it."""
    rates = {}
    for levy, at in places.items():
        try:
            rate = cells.number(line[at].strip(" %\u00a0\u202f"), {",": True, ".": True})
        except ValueError:
            return None
        if rate is None or rate > 1000:
            return None
        rates[levy] = rate
    return rates
