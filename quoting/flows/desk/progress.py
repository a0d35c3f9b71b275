"""What the agent had found when it stopped."""

from typing import NamedTuple

from quoting.agent.outcome import Notes
from quoting.catalogue.offers import Offer
from quoting.enquiries.models import Enquiry
from quoting.flows.estimates import catalogue_for
from quoting.workshop.configuration import Configuration
from quoting.workshop.sections import Job


class Progress(NamedTuple):
    jobs: list[Job]
    parts: list[Offer]  # at today's prices


def work_so_far(enquiry: Enquiry, config: Configuration) -> Progress:
    run = enquiry.runs.last()
    notes = Notes(**run.notes) if run else Notes()
    offers = catalogue_for(enquiry, config).offers(notes.items)
    return Progress(
        jobs=[config.jobs[key] for key in notes.jobs if key in config.jobs],
        parts=[offer for offer in offers if not offer.refusal],
    )
