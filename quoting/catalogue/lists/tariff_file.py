"""A territory's whole tariff, as levy rules."""

import re
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from django.utils.translation import gettext as _

from quoting.catalogue.lists.price_file import Skipped
from quoting.tables import cells
from quoting.tables.headers import UNUSED, Vocabulary
from quoting.tables.reading import another_header, is_number, read_single_table
from quoting.workshop.errors import Refused
from quoting.workshop.values import customs_digits

_COLUMNS = Vocabulary(
    keywords={
        # Internal rates are for local producers, and a total would count the regional rate twice.
        UNUSED: "omi omir interne total global libelle designation label",
        "OMR": "omr omer regional",
        "OM": "om ome octroi",
        "AIEM": "aiem",
        "code": "code nc nomenclature position",
    }
)
_DIGITS = re.compile(r"[0-9][0-9\s.]*[0-9]")
_EXCEPTION = re.compile(r"\s*ex(?:\s|[0-9]|$)", re.IGNORECASE)
FULL_CODE = 8  # digits
LOWEST_RATE = Decimal("0.5")  # a cell that shows 4 % holds 0.04

Rates = dict[str, Decimal]


class TariffFile(NamedTuple):
    rates: dict[str, Rates | None]  # by code; None where there is no single rate
    skipped: list[Skipped]


def read(content: bytes, name: str) -> TariffFile:
    """Read the rates by code. An unclear row refuses its code, so that no other row prices it."""
    table = read_single_table(content, name, _COLUMNS)
    fields = _COLUMNS.fields(table.header)
    if sorted(filter(None, fields)) not in (["OM", "OMR", "code"], ["AIEM", "code"]):
        raise Refused(_("A tariff needs one column “code”, and one for each rate: OME, OMER."))
    places = _COLUMNS.places(table.header)
    code_at = places.pop("code")

    readings: dict[str, list[Rates | None]] = defaultdict(list)
    skipped, code = [], ""
    for number, line in table.rows():
        is_whole = len(line) == table.width
        line += [""] * (table.width - len(line))
        cell, has_rates = cells.tidy(line[code_at]), any(line[at].strip() for at in places.values())
        digits = _DIGITS.search(cell)
        try:
            found = customs_digits(digits[0] if digits else cell)
        except ValueError as error:
            if _is_another_header(line, fields):
                raise another_header(number) from error
            if has_rates:
                skipped.append(Skipped(number, cells.fault(cell, error)))
                if code and cell.lower() in ("", "ex"):  # an exception to the row above
                    readings[code].append(None)
            continue
        # Codes go by pairs of digits, and a spreadsheet drops a leading zero.
        code = found.zfill(len(found) + len(found) % 2)
        is_sure = is_whole and _DIGITS.fullmatch(cell) and not any(map(_EXCEPTION.match, line))
        if has_rates or len(code) >= FULL_CODE:  # otherwise it is a chapter's title
            readings[code].append(_rates(line, places) if is_sure else None)

    rates = {
        code: found[0] if found.count(found[0]) == len(found) else None
        for code, found in readings.items()
    }
    highest = max((max(each.values()) for each in rates.values() if each), default=None)
    if highest is None:
        raise Refused(_("The file holds no usable row."))
    if 0 < highest < 1:
        raise Refused(_("The rates look like fractions, such as 0.04. Write them as 4."))
    for code, each in rates.items():
        if each and any(0 < rate < LOWEST_RATE for rate in each.values()):
            rates[code] = None
    return TariffFile(rates, skipped)


def _is_another_header(line: Sequence[str], fields: list[str]) -> bool:
    named = _COLUMNS.fields(line)
    is_header = named[fields.index("code")] == "code" and sum(map(bool, line)) > 2
    return is_header and named != fields and not any(map(is_number, line))


def _rates(line: Sequence[str], places: dict[str, int]) -> Rates | None:
    rates = {}
    for levy, at in places.items():
        try:
            rate = cells.number(cells.tidy(line[at]).rstrip(" %"), {",": True, ".": True})
        except ValueError:
            return None
        if rate is None or rate > 1000:
            return None
        rates[levy] = rate
    return rates
