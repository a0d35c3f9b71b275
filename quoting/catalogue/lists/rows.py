"""From a line of cells to a part."""

import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Any

from django.utils.translation import gettext as _

from quoting.catalogue.lists import cells
from quoting.catalogue.lists.columns import NAMES
from quoting.catalogue.offers import Row
from quoting.workshop.configuration import Configuration
from quoting.workshop.values import customs_digits
from quoting.workshop.words import fold

SUBFAMILY = " › "
_MARKER = re.compile(r"(?P<gone>\bepuisee?\b)|\b(?:occasion|reconditionnee?)\b(?!.*epuise)")


class RowReader:
    """A row's `category` is still the supplier's own family; see `families`."""

    def __init__(
        self, places: Mapping[str, int], marks: Mapping[str, cells.Marks], config: Configuration
    ) -> None:
        self._reference = places["reference"]
        self._config = config

        def number(name: str) -> Callable[[str], Decimal | None]:
            return lambda cell: cells.number(cells.without_unit(name, cell), marks.get(name, {}))

        # Row's fields in order, then the two that are folded into them.
        readers: dict[str, Callable[[str], Any]] = {
            "reference": lambda cell: cells.text(cell, 80, required=True),
            "label": lambda cell: cells.text(cell, 300, required=True),
            "category": lambda cell: cells.text(cell, 120),
            "price": number("price"),
            "pack_size": lambda cell: cells.pack_size(cell, marks.get("pack_size", {})),
            "weight_kg": number("weight_kg"),
            "customs_code": lambda cell: cells.or_blank(cell) and customs_digits(cell),
            "condition": lambda cell: cells.choice(cell, cells.USED),
            "available": cells.availability,
            "ships_from": self._place,
            "subcategory": lambda cell: cells.text(cell, 120),
            "weight_g": number("weight_g"),
        }
        self._plan = [(name, places.get(name), _memo(read)) for name, read in readers.items()]

    def reference(self, line: Sequence[str]) -> str:
        return cells.tidy(line[self._reference]) if self._reference < len(line) else ""

    def read(self, line: Sequence[str]) -> Row:
        """Raises ValueError, naming the cell."""
        values = []
        for name, place, read_cell in self._plan:
            cell = "" if place is None else line[place]
            try:
                values.append(read_cell(cell))
            except ValueError as error:
                raise ValueError(f"{NAMES[name]} “{cells.tidy(cell)[:40]}”: {error}") from error
        *fields, subfamily, grams = values
        row = Row(*fields)
        if subfamily:
            row = row._replace(category=f"{row.category}{SUBFAMILY}{subfamily}")
        if grams and not row.weight_kg:
            row = row._replace(weight_kg=round(grams / 1000, 6))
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
    return lru_cache(maxsize=10_000)(lambda cell: read(cells.tidy(cell)))
