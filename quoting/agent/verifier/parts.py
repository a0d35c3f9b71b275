"""Is each part one that fits this customer's machine, and that a mechanic would choose?"""

from collections.abc import Iterator, Sequence

from quoting.agent.brief import Brief
from quoting.agent.findings import Finding, finding, refusals
from quoting.agent.verifier.entries import Entry
from quoting.catalogue.choosing import PartChoice
from quoting.catalogue.offers import Offer
from quoting.catalogue.specifications.suitability import Issue
from quoting.catalogue.specifications.values import as_text
from quoting.pricing.parts import PartPrice

_DOUBTS = {
    Issue.NOT_STATED: "fit_not_stated",
    Issue.NOT_ON_LABEL: "fit_not_on_label",
    Issue.AMBIGUOUS: "fit_unsure",
    Issue.UNMET: "wish_unmet",
    Issue.UNUSUAL: "unusual_fact",
}
_LEVELS = {
    "premium": "premium_part",
    "dear": "not_the_cheapest",
    "cheap": "not_a_good_one",
    "unpreferred": "not_preferred",
}


def unsuitable(entries: Sequence[Entry], brief: Brief) -> Iterator[Finding]:
    for offer in (offer for entry in entries for offer, _ in entry.parts):
        choice = brief.shortlist.choice(offer.category_key)
        doubts = [*_not_one_part(offer, choice), *_unlike_the_message(offer, choice, brief)]
        yield from doubts or _not_the_usual(offer, choice)
        if doubts:  # it may stand in for a part that has no price
            yield from refusals(choice.refused)


def _not_one_part(offer: Offer, choice: PartChoice) -> Iterator[Finding]:
    label = choice.label_of(offer)
    if not choice.index.is_the_part(label.kind):
        yield finding("not_the_part", part=offer.label, category=offer.category)
    # With no pack size in the list, one cable would cost the customer a hundred.
    if isinstance(offer.price, PartPrice) and label.units > offer.price.part.pack_size:
        yield finding("whole_box", part=offer.label)


def _unlike_the_message(offer: Offer, choice: PartChoice, brief: Brief) -> Iterator[Finding]:
    facts, names = choice.label_of(offer).facts, brief.catalogue.labels.facts.specifications
    for issue, key in choice.objections(offer):
        if issue in _DOUBTS:
            said = ", ".join(map(as_text, choice.comparison.wanted.stated.get(key, ())))
            read = as_text(facts[key]) if key in facts else ""
            details = {"fit": names[key].name, "said": said or "—", "read": read}
            yield finding(_DOUBTS[issue], part=offer.label, **details)
    if missing := choice.missing_names(offer):
        yield finding("other_brand", part=offer.label, words=" ".join(missing))
    if offer.used != choice.taste.used:
        yield finding("used_not_asked" if offer.used else "used_asked", part=offer.label)


def _not_the_usual(offer: Offer, choice: PartChoice) -> Iterator[Finding]:
    if choice.usual and (level := choice.level_of(offer)) != "right":
        yield finding(_LEVELS[level], part=offer.label, other=choice.usual.label)
