"""What the agent had understood when it stopped."""

from decimal import Decimal
from typing import NamedTuple

from quoting.agent.arguments import ChosenJob, ChosenPart
from quoting.agent.outcome import Notes
from quoting.answering.estimates import catalogue_for
from quoting.catalogue.offers import Offer
from quoting.enquiries.models import Enquiry
from quoting.workshop.configuration import Configuration
from quoting.workshop.sections import Job


class Understood(NamedTuple):
    job: Job | None
    quantity: Decimal
    parts: list[tuple[Offer, Decimal]]  # those that have a price today


def work_so_far(enquiry: Enquiry, config: Configuration) -> list[Understood]:
    run = enquiry.runs.last()
    notes, catalogue = Notes(**run.notes) if run else Notes(), catalogue_for(enquiry, config)
    found = []
    for entry in _entries(notes):
        job = config.jobs.get(entry.job or "")
        offers = catalogue.offers([part.item for part in entry.parts])
        parts = [
            (offer, Decimal(int(part.quantity)))
            for offer, part in zip(offers, entry.parts, strict=True)
            if not offer.refusal
        ]
        if job or parts:
            found.append(Understood(job, Decimal(int(entry.quantity)), parts))
    return found


def _entries(notes: Notes) -> list[ChosenJob]:
    """The jobs and parts that the run chose, or only named if it was cut short."""
    if notes.entries is not None:
        return list(map(ChosenJob.model_validate, notes.entries))
    parts = [ChosenPart(item=item, quantity=1) for item in notes.items]
    jobs = [ChosenJob(job=job, quantity=1, evidence="") for job in notes.jobs]
    return [*jobs, ChosenJob(job=None, quantity=1, evidence="", parts=parts[:20])]
