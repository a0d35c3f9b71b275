"""The parts on the shelf, priced under one configuration on one day."""

from collections.abc import Iterable, Sequence
from datetime import date

from quoting.catalogue import search
from quoting.catalogue.fit import fit_reader
from quoting.catalogue.offers import Offer, Stocked
from quoting.pricing.parts import PartPrice, price_part
from quoting.pricing.refusals import Cause, Refusal, RefusalCode
from quoting.pricing.terms import PartFacts
from quoting.workshop.configuration import Configuration
from quoting.workshop.words import category_key

UNKNOWN = Refusal(RefusalCode.REFERENCE, (Cause.UNKNOWN_ITEM,))


class Catalogue:
    def __init__(self, config: Configuration, shelf: search.Shelf, day: date) -> None:
        self.config = config
        self.shelf = shelf
        self.day = day
        self.fits = fit_reader(config)
        self._offers: dict[str, Offer] = {}  # so that an item has one price throughout a run

    def offers(self, items: Sequence[str]) -> list[Offer]:
        """One answer per item, in order; an item that does not exist is refused."""
        if unseen := [item for item in items if item not in self._offers]:
            self.priced(self.shelf.get(unseen))
        return [self._offers.get(item) or Offer(item, UNKNOWN) for item in items]

    def search(self, query: str, limit: int) -> list[Offer]:
        return self.priced(search.search(self.shelf, self.fits, query, limit))

    def priced(self, parts: Iterable[Stocked]) -> list[Offer]:
        return [self._offers.get(part.item) or self._offer(part) for part in parts]

    def facts(self, part: Stocked) -> PartFacts:
        row = part.row
        category = self.config.categories.get(category_key(row.category))
        return PartFacts(
            price=row.price,
            listed_on=self.shelf.lists[part.supplier].listed_on,
            pack_size=row.pack_size,
            weight_kg=row.weight_kg or (category.weight_kg if category else None),
            customs_code=row.customs_code or (category.customs_code if category else None) or "",
            ships_from=row.ships_from,
            markup_percent=category.markup_percent if category else None,
            available=row.available,
            vanished=part.vanished,
            withheld=Cause(part.withheld) if part.withheld else None,
        )

    def price(self, part: Stocked) -> PartPrice | Refusal:
        terms = self.config.supplier_terms[part.supplier]
        return price_part(self.facts(part), terms, self.config.policy, self.day)

    def _offer(self, part: Stocked) -> Offer:
        offer = self._offers[part.item] = Offer(
            item=part.item,
            price=self.price(part),
            label=part.row.label,
            category=part.row.category,
            used=part.row.used,
            lead_days=self.config.suppliers[part.supplier].lead_days,
            source=self.shelf.lists[part.supplier],
        )
        return offer
