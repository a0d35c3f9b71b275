"""The jobs and parts that match what a person is typing."""

from decimal import Decimal
from typing import NamedTuple

from quoting.catalogue.catalogue import Catalogue
from quoting.catalogue.offers import Offer
from quoting.pricing.labour import price_job
from quoting.workshop.sections import Job
from quoting.workshop.words import singular, words

MAX_JOBS, MAX_PARTS = 4, 8


class Found(NamedTuple):
    jobs: list[tuple[Job, Decimal | None]]  # no price for one that is never priced unseen
    parts: list[Offer]


def find(query: str, catalogue: Catalogue) -> Found:
    typed = [singular(word) for word in words(query)]
    if not typed:
        return Found([], [])

    def matches(job: Job) -> int:
        known = words(" ".join((job.label, *job.keywords)))
        is_telling = (word for word in typed if len(word) > 2 or len(typed) == 1)
        return sum(any(each.startswith(word) for each in known) for word in is_telling)

    def price(job: Job) -> Decimal | None:
        if job.inspect:
            return None
        return price_job(job.price, job.minutes, catalogue.config.policy, catalogue.day).unit_price

    jobs = sorted(filter(matches, catalogue.config.job), key=matches, reverse=True)[:MAX_JOBS]
    parts = [offer for offer in catalogue.search(query, MAX_PARTS) if offer.is_listed]
    return Found([(job, price(job)) for job in jobs], parts)
