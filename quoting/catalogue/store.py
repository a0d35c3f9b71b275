"""The shelf in the database, searched through its own full-text index."""

from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Any

from django.db import connection

from quoting.catalogue.catalogue import Catalogue
from quoting.catalogue.lexicon import Lexicon
from quoting.catalogue.models import PriceList
from quoting.catalogue.offers import ListSource, Row, Stocked
from quoting.catalogue.search import Wish
from quoting.workshop.configuration import Configuration

_COLUMNS = ", ".join(f"part.{name}" for name in ("supplier", "terms", "vanished", *Row._fields))


def open_catalogue(config: Configuration) -> Catalogue:
    return Catalogue(config, DatabaseShelf(config), config.today())


def current_lists(config: Configuration) -> dict[str, ListSource]:
    """A supplier that has left the configuration keeps its rows, but sells nothing."""
    rows = PriceList.objects.filter(is_current=True, supplier__in=config.suppliers).order_by("pk")
    fields = ("supplier", "pk", "name", "digest", "listed_on")
    return {supplier: ListSource(*source) for supplier, *source in rows.values_list(*fields)}


class DatabaseShelf:
    def __init__(self, config: Configuration) -> None:
        self.lists = current_lists(config)
        self.lexicon = _lexicon(tuple(self.lists.values()))

    def get(self, items: Sequence[str]) -> list[Stocked]:
        found = []
        for item in items:
            supplier, _, reference = item.partition(":")
            if supplier in self.lists:
                found += self.with_reference(reference, [supplier])
        return found

    def with_reference(self, reference: str, suppliers: Sequence[str] = ()) -> list[Stocked]:
        if not reference.isprintable():  # no stored reference is, and a driver would choke on it
            return []
        return self._select("catalogue_part part WHERE reference = %s", reference, suppliers)

    def matching(self, wishes: Sequence[Wish], limit: int) -> list[Stocked]:
        # Terms hold only letters, digits and spaces, so none can be read as query syntax.
        if connection.vendor == "postgresql":
            source = "catalogue_part part WHERE to_tsvector('simple', terms) @@ %s::tsquery"
            query = " & ".join(
                "(" + " | ".join(way.replace(" ", " <-> ") for way in wish) + ")" for wish in wishes
            )
        else:
            source = (
                "catalogue_search CROSS JOIN catalogue_part part "
                "ON part.id = catalogue_search.rowid WHERE catalogue_search MATCH %s"
            )
            query = " AND ".join(
                "(" + " OR ".join(f'"{way}"' for way in wish) + ")" for wish in wishes
            )
        return self._select(source, query, (), limit)

    def _select(
        self, source: str, value: str, suppliers: Sequence[str], limit: int = 100
    ) -> list[Stocked]:
        suppliers = suppliers or list(self.lists)
        if not suppliers:
            return []
        slots = ", ".join(["%s"] * len(suppliers))
        with connection.cursor() as cursor:
            cursor.execute(
                f"SELECT {_COLUMNS} FROM {source} AND supplier IN ({slots}) LIMIT %s",
                [value, *suppliers, limit],
            )
            return [_stocked(*values) for values in cursor.fetchall()]


def _stocked(supplier: str, terms: str, vanished: bool, *values: Any) -> Stocked:
    row = Row(*values)
    row = row._replace(price=_decimal(row.price), weight_kg=_decimal(row.weight_kg))
    return Stocked(supplier, row, terms, vanished)


def _decimal(number: object) -> Decimal | None:
    """SQLite returns a float. The columns hold 13 digits, which a float gives back exactly."""
    return None if number is None else Decimal(f"{number:.6f}")


@lru_cache(maxsize=2)
def _lexicon(sources: tuple[ListSource, ...]) -> Lexicon:
    lists = PriceList.objects.filter(pk__in=[source.number for source in sources])
    return Lexicon(filter(None, lists.values_list("lexicon", flat=True)))
