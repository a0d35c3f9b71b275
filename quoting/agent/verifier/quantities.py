"""Are the quantities the customer's?"""

from collections import Counter
from collections.abc import Iterator, Sequence

from quoting.agent.brief import Brief
from quoting.agent.findings import Finding, finding
from quoting.agent.reading import phrases
from quoting.agent.verifier.entries import Entry


def unlikely(entries: Sequence[Entry], brief: Brief) -> Iterator[Finding]:
    # Totals, so that splitting a line in two hides nothing.
    jobs: Counter[str] = Counter()
    parts: Counter[str] = Counter()
    for entry in entries:
        jobs[entry.job.key if entry.job else ""] += entry.quantity
        for offer, quantity in entry.parts:
            parts[offer.category_key] += quantity

    for entry in entries:
        if entry.job:
            total, usual = jobs[entry.job.key], entry.job.max_quantity
        else:
            total, usual = max(parts[offer.category_key] for offer, _ in entry.parts), 1
        if entry.job or entry.quantity > 1:
            yield from _against_job(entry)
        if total > usual:
            yield finding("above_max_quantity", item=entry.label, quantity=total)
        stated = brief.request.counts.stated(entry.mentions)
        if (stated or {1}) != {total} or (not stated and _said_in_the_plural(entry, brief)):
            yield finding("quantity_unlike_message", item=entry.label, quantity=total)


def _against_job(entry: Entry) -> Iterator[Finding]:
    by_category: Counter[str] = Counter()
    for offer, quantity in entry.parts:
        by_category[offer.category_key] += quantity
    if any(quantity != entry.quantity for quantity in by_category.values()):
        yield finding("quantity_unlike_job", job=entry.label)


def _said_in_the_plural(entry: Entry, brief: Brief) -> bool:
    request, text = brief.request, brief.request.text
    if not entry.job:
        some = any(text.preceding(mention.start) == "des" for mention in entry.mentions)
        return some and not phrases.ONE_OF_THESE.search(text.joined)
    return request.in_the_plural(entry.mentions, entry.job)
