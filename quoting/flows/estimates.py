"""Today's prices for an enquiry, with the second-hand parts that the law wants offered."""

from dataclasses import replace

from quoting.agent.reading.language import SIDES
from quoting.agent.reading.sizes import sizes_in
from quoting.catalogue.catalogue import Catalogue
from quoting.catalogue.lexicon import head
from quoting.catalogue.store import open_catalogue
from quoting.enquiries.models import Enquiry
from quoting.quotes.choices import reprice
from quoting.quotes.estimate import Estimate, PricedLine, Unpriceable, part_line
from quoting.quotes.margin import margin
from quoting.quotes.models import Quote
from quoting.workshop.configuration import Configuration
from quoting.workshop.words import category_key, words


def catalogue_for(enquiry: Enquiry, config: Configuration) -> Catalogue:
    return open_catalogue(config, enquiry.supplied_facts)


def today(quote: Quote, catalogue: Catalogue) -> Estimate | Unpriceable:
    """Call it before taking the lock, since it may ask a live supplier."""
    priced = reprice(quote, catalogue)
    return priced if isinstance(priced, Unpriceable) else with_second_hand(priced, catalogue)


def with_second_hand(estimate: Estimate, catalogue: Catalogue) -> Estimate:
    lines = [replace(line, alternative=_alternative(line, catalogue)) for line in estimate.lines]
    return replace(estimate, lines=lines)


def _alternative(line: PricedLine, catalogue: Catalogue) -> PricedLine | None:
    if line.kind != "part" or line.used or not line.derivation["category"]:
        return None
    category, policy = category_key(line.derivation["category"]), catalogue.config.policy
    fitting = [
        part
        for part in catalogue.shelf.second_hand(category)
        if _stands_in_for(line.label, part.row.label, category, catalogue)
    ]
    candidates = [
        replace(part_line(line.group, offer, line.quantity), discount_percent=line.discount_percent)
        for offer in catalogue.priced(fitting)
        if not offer.refusal
    ]
    # The customer chooses with no person present, so nothing here may sell at a loss.
    sound = [c for c in candidates if not margin([c], policy.vat_percent, policy.basis).under_cost]
    return min(sound, key=lambda candidate: (candidate.amount, candidate.item), default=None)


def _stands_in_for(new: str, used: str, category: str, catalogue: Catalogue) -> bool:
    """The same kind of part, for the same side, that fits all that the new one is said to fit."""
    new_words, used_words, fits = words(new), words(used), catalogue.fits
    if head(new_words) != head(used_words) or _sides(new_words) != _sides(used_words):
        return False
    wanted, offered = fits.values_in(new), fits.values_in(used)
    for fit in fits.for_category(category):
        values, theirs = wanted.get(fit.key, set()), offered.get(fit.key, set())
        if not values <= theirs or (not values and (fit.required or theirs)):
            return False

    def other_numbers(label: tuple[str, ...]) -> set[str]:
        """A size or a voltage that the owner's vocabulary does not cover."""
        read = {place for match in fits.find(label) for place in range(match.start, match.end)}
        return {word for place, word in enumerate(label) if word.isdigit() and place not in read}

    # « 114 maillons » need not be repeated once a required fit has settled what matters.
    if any(fit.required for fit in fits.for_category(category)) and not sizes_in(new):
        return other_numbers(used_words) <= other_numbers(new_words)
    return other_numbers(used_words) == other_numbers(new_words)


def _sides(label: tuple[str, ...]) -> set[str]:
    return {SIDES[word] for word in label if word in SIDES}
