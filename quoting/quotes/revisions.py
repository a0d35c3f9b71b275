"""Drafting and issuing. Call these inside `audited()`, which also keeps numbers in order."""

from dataclasses import asdict
from datetime import timedelta

from django.db.models import Max

from quoting.audit.log import record
from quoting.enquiries.models import Enquiry
from quoting.quotes.estimate import Estimate
from quoting.quotes.models import Line, Quote, Status
from quoting.workshop.configuration import Configuration
from quoting.workshop.versions import Version

_PRIVATE_TERMS = {"hourly_rate", "markup_percent"}


def terms_of(config: Configuration) -> dict[str, object]:
    return config.workshop.model_dump(mode="json", exclude=_PRIVATE_TERMS)


def draft(enquiry: Enquiry, estimate: Estimate, version: Version, actor: str, model: str) -> Quote:
    """Store a new revision, in place of any earlier draft."""
    earlier = enquiry.quotes.count()
    if earlier:
        withdraw_drafts(enquiry)
    totals = asdict(estimate.totals)
    quote = Quote.objects.create(
        enquiry=enquiry,
        revision=earlier + 1,
        config_version=version.number,
        model=model,
        basis=estimate.policy.basis,
        vat_percent=estimate.policy.vat_percent,
        lead_days=estimate.lead_days,
        terms=terms_of(version.config),
        **totals,
    )
    Line.objects.bulk_create(
        Line(
            quote=quote,
            group=line.group,
            kind=line.kind,
            item=line.item,
            label=line.label,
            used=line.used,
            quantity=line.quantity,
            unit_price=line.unit_price,
            amount=line.amount,
            landed_cost=line.landed_cost,
            derivation=line.derivation,
        )
        for line in estimate.lines
    )
    lines = [
        {"item": line.item, "quantity": line.quantity, "derivation": line.derivation}
        for line in estimate.lines
    ]
    facts = {"revision": quote.revision, "lines": lines, "totals": totals}
    record("quote.drafted", actor, facts, enquiry_id=enquiry.pk, config_version=version.number)
    return quote


def withdraw_drafts(enquiry: Enquiry) -> None:
    enquiry.quotes.filter(status=Status.DRAFT).update(status=Status.WITHDRAWN)


def issue(quote: Quote, version: Version, actor: str) -> None:
    today = version.config.today()
    last = Quote.objects.filter(year=today.year).aggregate(last=Max("sequence"))["last"]
    quote.status, quote.issued_by = Status.ISSUED, actor
    quote.year, quote.sequence = today.year, (last or 0) + 1
    quote.issued_on = today
    quote.valid_until = today + timedelta(days=quote.terms["validity_days"])
    quote.save()
    facts = {"revision": quote.revision, "number": quote.number, "gross": quote.gross}
    record("quote.issued", actor, facts, enquiry_id=quote.enquiry_id, config_version=version.number)
