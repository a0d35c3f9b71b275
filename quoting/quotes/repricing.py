"""A draft may wait for days. What it would cost today."""

from typing import NamedTuple

from quoting.catalogue.catalogue import Catalogue
from quoting.catalogue.offers import Offer
from quoting.quotes.estimate import Estimate, job_line, part_line
from quoting.quotes.models import Quote
from quoting.quotes.revisions import terms_of


class Unpriceable(NamedTuple):
    jobs: list[str]
    parts: list[Offer]


def reprice(quote: Quote, catalogue: Catalogue) -> Estimate | Unpriceable:
    lines, lost = [], Unpriceable([], [])
    for line in quote.lines.all():
        if line.kind == "job":
            job = catalogue.config.jobs.get(line.item)
            if job and not job.inspect:
                lines.append(job_line(line.group, job, line.quantity, catalogue))
            else:
                lost.jobs.append(line.item)
        else:
            [offer] = catalogue.offers([line.item])
            if offer.refusal:
                lost.parts.append(offer)
            else:
                lines.append(part_line(line.group, offer, line.quantity))
    return lost if lost.jobs or lost.parts else Estimate(lines, catalogue.config.policy)


def reads_the_same(quote: Quote, estimate: Estimate, catalogue: Catalogue) -> bool:
    """Whether the customer would read exactly what the draft says."""
    return (
        [(line.label, line.used, line.unit_price) for line in quote.lines.all()]
        == [(line.label, line.used, line.unit_price) for line in estimate.lines]
        and quote.totals == estimate.totals
        and quote.vat_percent == estimate.policy.vat_percent
        and quote.lead_days == estimate.lead_days
        and quote.terms == terms_of(catalogue.config)
    )
