"""A submission tied to real jobs, real parts and the customer's real words; or what is wrong."""

from collections.abc import Iterator
from typing import NamedTuple

from quoting.agent.arguments import ChosenJob, SubmitQuote
from quoting.agent.brief import Brief
from quoting.agent.masking import PLACEHOLDER
from quoting.agent.verifier.faults import Fault, FaultCode, fault
from quoting.catalogue.offers import Offer
from quoting.catalogue.specifications.suitability import Issue
from quoting.enquiries.reasons import refusals
from quoting.trades.packs import job_as_known
from quoting.workshop.sections import Job
from quoting.workshop.words import words

MAX_QUANTITY = 9999


class Pick(NamedTuple):
    offer: Offer
    quantity: int


class Entry(NamedTuple):
    job: Job | None
    quantity: int
    parts: list[Pick]

    @property
    def label(self) -> str:
        return self.job.label if self.job else self.parts[0].offer.label


def faults(submission: SubmitQuote, brief: Brief) -> Iterator[Fault]:
    if not submission.jobs:
        yield fault(FaultCode.NO_JOB)
    for chosen in submission.jobs:
        if chosen.job is None:
            if not chosen.parts:
                yield fault(FaultCode.NO_JOB)
        elif chosen.job not in brief.config.jobs:
            yield fault(FaultCode.UNKNOWN_JOB, job=chosen.job)
        elif brief.config.jobs[chosen.job].inspect:
            yield fault(FaultCode.INSPECT_JOB, job=chosen.job)

        amounts = [(chosen.job, chosen.quantity), *((p.item, p.quantity) for p in chosen.parts)]
        for item, quantity in amounts:
            if not _is_a_quantity(quantity):
                yield fault(FaultCode.BAD_QUANTITY, item=item)
        if not _is_the_customers(chosen.evidence, brief):
            yield fault(FaultCode.INVENTED_EVIDENCE, evidence=chosen.evidence[:200])

        offers = brief.catalogue.offers([part.item for part in chosen.parts])
        yield from (Fault(each.code, str(each)) for each in refusals(offers))
        for offer in offers:
            for key in _contradictions(offer, brief):
                yield fault(FaultCode.CONTRADICTED_FIT, part=offer.item, fit=key)


def usable(submission: SubmitQuote, brief: Brief) -> Iterator[ChosenJob]:
    """What staff can start from, of a submission with faults."""
    for chosen in submission.jobs:
        offers = brief.catalogue.offers([part.item for part in chosen.parts])
        parts = [
            part
            for part, offer in zip(chosen.parts, offers, strict=True)
            if _is_a_quantity(part.quantity) and not _contradictions(offer, brief)
        ]
        if chosen.job in (None, *brief.config.jobs) and _is_a_quantity(chosen.quantity):
            yield chosen.model_copy(update={"parts": parts, "evidence": ""})


def resolve(chosen: ChosenJob, brief: Brief) -> Entry:
    """Look up the job and parts of an entry. The submission must have no faults."""
    offers = brief.catalogue.offers([part.item for part in chosen.parts])
    return Entry(
        job=None if chosen.job is None else job_as_known(chosen.job, brief.config),
        quantity=int(chosen.quantity),
        parts=[Pick(o, int(part.quantity)) for o, part in zip(offers, chosen.parts, strict=True)],
    )


def _is_a_quantity(number: float) -> bool:
    return 1 <= number <= MAX_QUANTITY and number == int(number)


def _contradictions(offer: Offer, brief: Brief) -> list[str]:
    """The keys of the fits on which its label and the customer disagree."""
    found = brief.shortlist.choice(offer.category_key).objections(offer) if offer.label else []
    return [key for issue, key in found if issue == Issue.CONTRADICTED]


def _is_the_customers(evidence: str, brief: Brief) -> bool:
    """True if the evidence is in the customer's words, apart from its masked pieces."""
    pieces = [piece for piece in PLACEHOLDER.split(evidence) if words(piece)]
    return bool(pieces) and all(map(brief.request.holds, pieces))
