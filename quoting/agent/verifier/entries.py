"""A submission tied to real jobs, real parts and the customer's real words; or what is wrong."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from quoting.agent.arguments import ChosenJob, SubmitQuote
from quoting.agent.brief import Brief
from quoting.agent.findings import Finding, finding, refusals
from quoting.agent.masking import PLACEHOLDER
from quoting.agent.reading.labels import read_label
from quoting.agent.reading.mentions import Mention, Subject, needs
from quoting.agent.reading.request import job_words
from quoting.agent.shortlist import topics_of
from quoting.catalogue.lexicon import stem
from quoting.catalogue.offers import Offer
from quoting.workshop.sections import Job
from quoting.workshop.words import words

MAX_QUANTITY = 9999


class Pick(NamedTuple):
    offer: Offer
    quantity: int


@dataclass(frozen=True)
class Entry:
    job: Job | None
    quantity: int
    parts: list[Pick]
    evidence: str
    evidence_spans: list[range]
    subjects: set[Subject]  # the job, its categories, and what its parts are
    mentions: list[Mention]  # wherever the customer speaks of those

    @property
    def label(self) -> str:
        return self.job.label if self.job else self.parts[0].offer.label

    @cached_property
    def stems(self) -> set[str]:
        """Of every word that the owner or a supplier uses for this job and these parts."""
        labels = (read_label(offer.label, offer.category).stems for offer, _ in self.parts)
        return set(map(stem, job_words(self.job) if self.job else ())).union(*labels)


def faults(submission: SubmitQuote, brief: Brief) -> Iterator[Finding]:
    if not submission.jobs:
        yield finding("no_job")
    for chosen in submission.jobs:
        if chosen.job is None:
            if not chosen.parts:
                yield finding("no_job")
        elif chosen.job not in brief.config.jobs:
            yield finding("unknown_job", job=chosen.job)
        elif brief.config.jobs[chosen.job].inspect:
            yield finding("inspect_job", job=chosen.job)

        amounts = [(chosen.job, chosen.quantity), *((p.item, p.quantity) for p in chosen.parts)]
        for item, quantity in amounts:
            if not (1 <= quantity <= MAX_QUANTITY and quantity == int(quantity)):
                yield finding("bad_quantity", item=item)
        if not _evidence_spans(chosen, brief):
            yield finding("invented_evidence", evidence=chosen.evidence[:200])

        offers = brief.catalogue.offers([part.item for part in chosen.parts])
        yield from refusals(offers)
        for offer in offers:
            fits, stated = brief.catalogue.fits, brief.request.stated
            for fit in fits.contradictions(offer.category_key, offer.label, stated):
                yield finding("contradicted_fit", part=offer.item, fit=fit)


def resolve(chosen: ChosenJob, brief: Brief) -> Entry:
    """For a submission without faults."""
    job = None if chosen.job is None else brief.config.jobs[chosen.job]
    offers = brief.catalogue.offers([part.item for part in chosen.parts])
    subjects = {topic for offer in offers for topic in topics_of(offer)}
    if job:
        subjects |= {Subject("job", job.key), *needs(job)}
    return Entry(
        job=job,
        quantity=int(chosen.quantity),
        parts=[Pick(o, int(part.quantity)) for o, part in zip(offers, chosen.parts, strict=True)],
        evidence=chosen.evidence[:200],
        evidence_spans=_evidence_spans(chosen, brief),
        subjects=subjects,
        mentions=brief.request.about(subjects),
    )


def _evidence_spans(chosen: ChosenJob, brief: Brief) -> list[range]:
    """The model read a masked message, so its quotation may have holes."""
    locate = brief.request.text.locate
    pieces = [locate(piece) for piece in PLACEHOLDER.split(chosen.evidence) if words(piece)]
    return [span for spans in pieces for span in spans] if all(pieces) else []
