"""Is each part the right one for its job and for this customer's machine?"""

from collections.abc import Iterator, Sequence

from quoting.agent.brief import Brief
from quoting.agent.findings import Finding, finding, refusals
from quoting.agent.reading import language
from quoting.agent.reading.mentions import Subject
from quoting.agent.shortlist import clashes, is_typical, topics_of
from quoting.agent.verifier.entries import Entry
from quoting.catalogue.offers import Offer
from quoting.workshop.words import category_key


def unsuited_to_job(entries: Sequence[Entry], brief: Brief) -> Iterator[Finding]:
    for entry in entries:
        if not entry.job:
            continue
        needed = {category_key(name): name for name in entry.job.needs}
        supplied = {offer.category_key for offer, _ in entry.parts}
        for key, name in needed.items():
            if key not in supplied:
                yield finding("missing_part", job=entry.label, category=name)
        for offer, _ in entry.parts:
            if offer.category_key not in needed:
                yield finding("needless_part", job=entry.label, part=offer.label)


def unsure_fit(entries: Sequence[Entry], brief: Brief) -> Iterator[Finding]:
    request, fits = brief.request, brief.catalogue.fits
    for offer in (offer for entry in entries for offer, _ in entry.parts):
        labelled = fits.values_in(offer.label)
        for fit in fits.for_category(offer.category_key):
            matches = [match for match in request.fit.matches if match.fit == fit.key]
            unlisted = [match for match in request.fit.unlisted if match.fit == fit.key]
            hedged = any(
                request.declines(match)
                or language.UNSURE.search(request.text.sentence_of(match.start))
                for match in matches
            )
            if len(request.stated.get(fit.key, ())) > 1 or unlisted or hedged:
                values = ", ".join(sorted({match.value for match in matches + unlisted}))
                yield finding("fit_ambiguous", fit=fit.key, values=values)
            if fit.required and not matches:
                yield finding("fit_not_stated", fit=fit.key, part=offer.label)
            if (fit.required or matches) and fit.key not in labelled:
                yield finding("fit_not_on_label", fit=fit.key, part=offer.label)


def not_the_one_asked(entries: Sequence[Entry], brief: Brief) -> Iterator[Finding]:
    for entry in entries:
        wants_used = brief.request.wants_second_hand(entry.mentions)
        for offer, _ in entry.parts:
            if offer.used != wants_used:
                yield finding("used_not_asked" if offer.used else "used_asked", part=offer.label)
            if rival := _closer(offer, brief):
                yield finding("closer_part", part=offer.label, other=rival.label)
                yield from refusals([rival])


def unlike_the_message(entries: Sequence[Entry], brief: Brief) -> Iterator[Finding]:
    for entry in entries:
        for offer, _ in entry.parts:
            if clashes(offer.label, brief.request, entry.mentions):
                yield finding("label_clashes", part=offer.label)
            rivals = brief.shortlist.offers.get(Subject("category", offer.category_key), [])
            typical = [rival for rival in rivals if is_typical(rival.label, rival.category)]
            is_named = any(mention.subject.kind == "part" for mention in entry.mentions)
            if typical and not is_named and not is_typical(offer.label, offer.category):
                yield finding("closer_part", part=offer.label, other=typical[0].label)


def _closer(offer: Offer, brief: Brief) -> Offer | None:
    """A part whose label repeats a detail of the message that the chosen one lacks."""
    shortlist = brief.shortlist
    for topic in topics_of(offer):
        echoed = shortlist.echoes(topic, offer.label)
        for rival in shortlist.offers.get(topic, []):
            if rival.used == offer.used and shortlist.echoes(topic, rival.label) - echoed:
                return rival
    return None
