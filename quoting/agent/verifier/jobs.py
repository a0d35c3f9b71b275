"""Does each job come with its parts, in its quantity, and only once?"""

from collections import Counter
from collections.abc import Iterator, Sequence

from quoting.agent.brief import Brief
from quoting.agent.shortlist import categories_of
from quoting.agent.verifier.entries import Entry
from quoting.enquiries.reasons import RaisedReason, Reason, raised
from quoting.workshop.words import category_key


def unsuited_parts(entries: Sequence[Entry], brief: Brief) -> Iterator[RaisedReason]:
    """Doubts for parts that are needless, missing or in another quantity than their job.

    A job with no part at all is left to the second opinion, as the customer may bring it.
    """
    for job, quantity, parts in entries:
        if not (job and parts):
            continue
        needed = {category_key(name): name for name in job.needs}
        included = {c for key in job.includes or () for c in categories_of(key, brief.config)}
        supplied: Counter[str] = Counter()
        for offer, count in parts:
            supplied[offer.category_key] += count
            if offer.category_key not in {*needed, *included}:
                yield raised(Reason.NEEDLESS_PART, job=job.label, part=offer.label)
        for key, name in needed.items():
            if key not in supplied:
                yield raised(Reason.MISSING_PART, job=job.label, category=name)
            elif supplied[key] != quantity:
                yield raised(Reason.QUANTITY_UNLIKE_JOB, job=job.label)
        if any(supplied[key] > quantity for key in included):
            yield raised(Reason.QUANTITY_UNLIKE_JOB, job=job.label)


def billed_twice(entries: Sequence[Entry], brief: Brief) -> Iterator[RaisedReason]:
    jobs = {entry.job.key: entry.job for entry in entries if entry.job}
    for key, job in jobs.items():
        for other in (jobs[each] for each in job.includes or () if each in jobs):
            yield raised(Reason.BILLED_TWICE, job=job.label, other=other.label)
        if job.one_for_all_parts and _totals(entries)[key] > 1:
            yield raised(Reason.BILLED_FOR_EACH_PART, job=job.label)


def excess_quantities(entries: Sequence[Entry], brief: Brief) -> Iterator[RaisedReason]:
    for key, total in _totals(entries).items():
        if total > (job := brief.config.jobs[key]).max_quantity:
            yield raised(Reason.ABOVE_MAX_QUANTITY, item=job.label, quantity=total)
    for entry in entries:
        if (
            not entry.job
            and entry.quantity > 1
            and any(n != entry.quantity for _, n in entry.parts)
        ):
            yield raised(Reason.QUANTITY_UNLIKE_JOB, job=entry.label)


def _totals(entries: Sequence[Entry]) -> Counter[str]:
    """The total quantity of each job, so that splitting a line in two hides nothing."""
    totals: Counter[str] = Counter()
    for entry in entries:
        if entry.job:
            totals[entry.job.key] += entry.quantity
    return totals
