"""Staff who do the same things again and again, through the desk's own functions."""

from decimal import Decimal

from quoting.desk import decisions, drafting, refusals, replies
from quoting.pricing.terms import Supplied
from tests.conftest import work_on
from tests.support.pages import config
from tests.support.quotes import free, job, part, revise

HOURS = "Nous sommes ouverts du mardi au samedi, de 9 h à 18 h, sans rendez-vous."


def send(enquiry, user, *added):
    """The draft, if there is one, with these lines besides."""
    choices = drafting.starting_point(enquiry, config()).choices
    known = {choice.item for choice in choices}
    if missing := [each for each in added if not each.item or each.item not in known]:
        return revise(enquiry, user, *choices, *missing)
    return decisions.release_quote(enquiry, enquiry.quotes.last().revision, user)


def supply(enquiry, user, **facts):
    """For this once only, as someone in a hurry does. Returns whether anything was missing."""
    gaps = refusals.gaps(enquiry, config())
    for gap in gaps[:1]:
        given = {k: v if k == "customs_code" else Decimal(v) for k, v in facts.items()}
        refusals.settle(enquiry, gap.offer.item, Supplied(user.actor, **given), False, user)
        work_on(enquiry)
    return bool(gaps)


def swap_the_chain(enquiry, user):
    revise(enquiry, user, job("chaine"), part("metro:CH-9-INOX"))


# By what the card would do: what a customer says, and what staff then do.
HABITS = {
    "weight": ("Je voudrais un porte-bagages", lambda e, u: supply(e, u, weight_kg="0.85")),
    "freight": ("Il me faut une batterie 500 Wh", lambda e, u: supply(e, u, freight_percent="9.5")),
    "rate": ("Je voudrais un antivol", lambda e, u: supply(e, u, levy_percent="18")),
    "preferred_part": ("Ma chaîne 9 vitesses est usée", swap_the_chain),
    "lesson": (
        "Ma cassette 8 vitesses est usée",
        lambda e, u: send(e, u, job("reglage_vitesses", 9)),
    ),
    "job": ("Une révision complète", lambda e, u: send(e, u, free("Nettoyage complet", 15, 9))),
    "keyword": ("La jante gondole sur mon vélo", lambda e, u: send(e, u, job("devoilage", 9))),
    "saved_reply": ("Quels sont vos horaires ?", lambda e, u: replies.reply(e, HOURS, [], u)),
}
