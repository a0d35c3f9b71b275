from typing import Any

from django.core.management import CommandParser

from quoting.catalogue import explain
from quoting.catalogue.offers import Offer
from quoting.catalogue.store import open_catalogue
from quoting.commands.base import ChiffreurCommand, add_json_option
from quoting.pricing.refusals import Refusal
from quoting.workshop import versions


class Command(ChiffreurCommand):
    help = "Give each item's selling price and how it is reached, or its refusal."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("items", nargs="+", metavar="SUPPLIER:REFERENCE")
        add_json_option(parser)

    def run(self, **options: Any) -> None:
        for offer in open_catalogue(versions.current().config).offers(options["items"]):
            (self._as_json if options["json"] else self._in_words)(offer)

    def _as_json(self, offer: Offer) -> None:
        price = offer.price
        if isinstance(price, Refusal):
            self.write_json({"item": offer.item, "refusal": price.code})
        else:
            amounts = {"landed_cost": price.landed_cost, "unit_price": price.unit_price}
            self.write_json({"item": offer.item, **amounts})

    def _in_words(self, offer: Offer) -> None:
        self.stdout.write(f"{offer.item}  {offer.label}".rstrip())
        if refusal := offer.refusal:
            self.stdout.write(f"  {refusal.code}  {explain.causes_in_words(refusal.causes)}")
            return
        for step in explain.steps(offer.derivation()):
            self.stdout.write(f"  {step.name:<24}{step.amount:>16}  {step.how}".rstrip())
