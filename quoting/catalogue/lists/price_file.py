"""From a supplier's file to rows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.utils.translation import gettext as _

from quoting.catalogue.lists import columns
from quoting.catalogue.lists.layout import Layout, settle
from quoting.catalogue.lists.rows import RowReader
from quoting.catalogue.offers import Row
from quoting.tables.reading import Table, another_header, check_width, is_number, read_tables
from quoting.workshop.configuration import Configuration
from quoting.workshop.errors import Refused

NO_LAYOUT = Layout()
PROGRESS_EVERY = 5000  # rows
_NEVER_A_FAMILY = {"price", "weight_kg", "weight_g"}  # as « Pack » may be, on a part's own row


class Skipped(NamedTuple):
    row: int
    why: str

    def __str__(self) -> str:
        return _("Row %(row)d was skipped: %(why)s") % self._asdict()


@dataclass
class PriceFile:
    name: str
    layout: Layout = NO_LAYOUT
    rows: dict[str, Row] = field(default_factory=dict)
    skipped: list[Skipped] = field(default_factory=list)
    unreadable: set[str] = field(default_factory=set)  # references whose row was skipped
    ignored_columns: list[str] = field(default_factory=list)

    def take(self, number: int, line: Sequence[str], reader: RowReader, width: int) -> bool:
        """Add the line as a row, or record it as skipped. Returns whether it could be read."""
        try:
            check_width(line, width)
            row = reader.read(line)
            reference = row.reference
            if reference in self.unreadable or self.rows.get(reference, row) != row:
                raise ValueError(_("“%s” is listed more than once, differently") % reference)
        except ValueError as error:
            self.skipped.append(Skipped(number, str(error)))
            self.unreadable.add(reference := reader.reference(line))
            self.rows.pop(reference, None)  # neither of two rival rows can be trusted
            return False
        self.rows[reference] = row
        return True


def tables_of(content: bytes, name: str) -> list[Table]:
    return read_tables(content, name, columns.VOCABULARY, unmerge=True)


def read(
    content: bytes,
    name: str,
    config: Configuration,
    last: Layout = NO_LAYOUT,
    answers: Layout = NO_LAYOUT,
    progress: Callable[[float], None] = lambda share: None,
) -> PriceFile:
    """Read the file's rows. Raises Question if it can be read in more than one way."""
    table, layout = settle(tables_of(content, name), last, answers)
    used = layout.places.values()
    ignored = [heading for at, heading in enumerate(table.header) if at not in used and heading]
    result = PriceFile(name, layout, ignored_columns=ignored)
    reader = RowReader(layout.places, layout.marks, config)
    for number, line in table.rows():
        is_read = result.take(number, line, reader, table.width)
        if not is_read and _is_another_header(line, table, layout.places):
            raise another_header(number)
        if number % PROGRESS_EVERY == 0:
            progress(min(1, number / table.size))
    if not result.rows:
        causes = map(str, result.skipped[:5])
        raise Refused("\n".join([_("The file holds no usable row."), *causes]))
    return result


def _is_another_header(line: Sequence[str], table: Table, places: Mapping[str, int]) -> bool:
    """True if the line is a header with other columns, whose rows would be misread."""
    if any(map(is_number, line)):
        return False
    named = columns.VOCABULARY.places(line)
    if table.header and {"reference", "label"} <= named.keys():
        return not all(map(columns.are_alike, line, table.header))
    if len(line) != table.width or sum(map(bool, line)) < len(columns.REQUIRED):
        return False  # a section's title, such as « Pack »
    if any(named[name] != places.get(name) for name in named.keys() & _NEVER_A_FAMILY):
        return True
    heading = table.header[places["price"]] if table.header else ""
    cell = line[places["price"]]
    return columns.names_another_price(cell) and not columns.are_alike(cell, heading)
