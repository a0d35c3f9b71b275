"""Entering a delivery, with what the rules would have said of it."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from django.db.models import Max, Q, QuerySet
from django.utils.translation import gettext as _

from quoting.audit.log import audited, record
from quoting.catalogue.models import Part
from quoting.catalogue.store import open_catalogue
from quoting.margins.models import Delivery
from quoting.pricing.money import round_half_up, share
from quoting.pricing.parts import PartPrice
from quoting.quotes.models import Line, Order, Quote, Standing, Status
from quoting.workshop.configuration import Configuration
from quoting.workshop.errors import Refused
from quoting.workshop.versions import Version

SAMPLE = 200


class Invoice(NamedTuple):
    supplier: str
    received_on: date
    goods: Decimal
    freight: Decimal
    levies: Decimal
    weight_kg: Decimal | None = None


def enter(invoices: Sequence[Invoice], version: Version, actor: str) -> list[Delivery]:
    """All or none. One that is already there is not entered twice."""
    for invoice in invoices:
        if invoice.received_on > version.config.today():
            raise Refused(_("A delivery cannot be dated in the future."))
        supplier = version.config.suppliers[invoice.supplier]
        if supplier.freight_per_kg and not invoice.weight_kg:
            raise Refused(
                _("%s bills freight by weight, so give the delivery's weight.") % supplier.name
            )
    baskets = {key: _basket(key, version.config) for key in {each.supplier for each in invoices}}
    deliveries = []
    with audited():
        for invoice in invoices:
            delivery = Delivery.objects.filter(**invoice._asdict()).first()
            if delivery is None:
                delivery = _predicted(invoice, baskets[invoice.supplier], version.config)
                delivery.save()
                facts = {"delivery": delivery.pk, **invoice._asdict()}
                facts["predicted"] = delivery.predicted_cost
                record("delivery.entered", actor, facts, config_version=version.number)
            deliveries.append(delivery)
    return deliveries


def settle(delivery: Delivery, actor: str) -> None:
    with audited():
        last = Quote.objects.filter(status=Status.ISSUED).aggregate(last=Max("pk"))["last"]
        Delivery.objects.filter(pk=delivery.pk).update(settled_through=last or 0)
        record("delivery.settled", actor, {"delivery": delivery.pk})


def remove(delivery: Delivery, actor: str) -> None:
    with audited():
        record("delivery.removed", actor, {"delivery": delivery.pk})
        delivery.delete()


def quoted_lines(supplier: str) -> QuerySet[Line]:
    """Of the revision that was ordered, or else of the one on offer."""
    ordered = Order.objects.filter(standing=Standing.IN_FORCE)
    on_offer = Q(quote__status=Status.ISSUED) & ~Q(quote__enquiry__in=ordered.values("enquiry"))
    stands = Q(quote__in=ordered.values("quote")) | on_offer
    return Line.objects.filter(stands, item__startswith=f"{supplier}:")


def _basket(supplier: str, config: Configuration) -> list[PartPrice]:
    """An invoice's totals do not say what it held, so recent quotes stand in; or else the list."""
    items = list(quoted_lines(supplier).order_by("-pk").values_list("item", flat=True)[:SAMPLE])
    listed = Part.objects.filter(supplier=supplier, vanished=False)[:SAMPLE]
    catalogue = open_catalogue(config)
    for basket in (items, [f"{supplier}:{part.reference}" for part in listed]):
        prices = [offer.price for offer in catalogue.offers(basket)]
        if priced := [price for price in prices if isinstance(price, PartPrice)]:
            return priced
    return []


def _predicted(invoice: Invoice, basket: list[PartPrice], config: Configuration) -> Delivery:
    terms, goods = config.supplier_terms[invoice.supplier], Fraction(invoice.goods)
    is_imported = config.policy.territory.imports_from(terms.ships_from)
    delivery = Delivery(**invoice._asdict())

    if is_imported and not terms.has_freight:
        return delivery

    freight = goods * share(terms.freight_percent or Decimal(0))
    if terms.freight_per_kg and invoice.weight_kg:
        freight += Fraction(invoice.weight_kg * terms.freight_per_kg)
        delivery.freight_percent = terms.freight_percent or Decimal(0)
    delivery.predicted_freight = round_half_up(freight)
    if basket:
        rate = sum(p.levies for p in basket) / sum(p.goods + p.freight for p in basket)
        delivery.predicted_levies = round_half_up((goods + freight) * Fraction(rate))
    elif not is_imported:
        delivery.predicted_levies = Decimal(0)
    return delivery
