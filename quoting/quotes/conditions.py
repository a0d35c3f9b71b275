"""The small print of a devis, in the active language. docs/quotes.md gives the grounds."""

from collections.abc import Iterator

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from quoting.audit.log import AGENT
from quoting.quotes.models import Quote
from quoting.quotes.selection import Selection
from quoting.workshop.words import words


def unseen() -> str:
    return _(
        "This quote rests on your description: nobody has examined the equipment yet. "
        "If other work is needed, you will get a new quote first."
    )


def essentials(whole: Selection) -> Iterator[list[str]]:
    """Yield the delay, payment and VAT terms, each as a heading and its text."""
    quote, terms = whole.quote, whole.quote.terms
    yield [_("Delay"), _delay(quote)]
    yield [_("Payment"), " ".join(_payment(whole))]
    if not terms["vat_registered"]:
        yield [_("VAT"), terms["vat_exempt_wording"]]
    elif not quote.vat_percent:
        yield [_("VAT"), _("VAT does not apply.")]


def small_print(quote: Quote) -> Iterator[list[str]]:
    yield [
        _("Withdrawal"),
        _(
            "If you order at a distance, you may withdraw without giving a reason for 14 days: "
            "from your order, or from the day you collect the equipment if it includes parts. "
            "Use the link for it on your page, the form that comes with this quote, or any clear "
            "statement. Work starts within 14 days of your order only if you ask for it; you then "
            "owe the work already done, and cannot withdraw from work that is complete."
        ),
    ]
    if mediator := quote.terms["mediator"]:
        yield [_("Consumer mediator"), mediator]
    yield [_("Prepared by"), _prepared_by(quote)]


def withdrawal_form(quote: Quote) -> dict[str, object]:
    terms = quote.terms
    addressee = ", ".join(filter(None, (terms["name"], terms["address"], terms["email"])))
    statement = _("I notify you that I withdraw from the contract made on quote %s.")
    return {
        "heading": _("Withdrawal form"),
        "text": " ".join(
            (
                _("Only if you wish to withdraw, return it to %s.") % addressee,
                statement % quote.number,
            )
        ),
        "blanks": [_("Ordered or received on"), _("Name and address"), _("Date and signature")],
    }


def _delay(quote: Quote) -> str:
    if quote.lead_days is None:
        return _("The workshop will confirm the delay.")
    if not quote.lead_days:
        return _("No part has to be waited for. The workshop will agree a day with you.")
    text = ngettext("Allow %d day for the parts.", "Allow %d days for the parts.", quote.lead_days)
    return text % quote.lead_days


def _payment(whole: Selection) -> Iterator[str]:
    terms = whole.quote.terms
    yield terms["payment_terms"] or _("Payment on collection.")
    if whole.deposit and (wording := terms["offer"]["deposit_wording"]):
        yield wording
    # The law wants it said either way, and the owner's own words come first.
    if {"devis", "quote"}.isdisjoint(words(terms["payment_terms"])):
        yield _("This quote is free.")


def _prepared_by(quote: Quote) -> str:
    if not quote.model:
        return _("Prepared without an AI model, and checked by a person.")
    if quote.issued_by == AGENT:
        return _("Prepared by an artificial intelligence, at the workshop's prices.")
    return _("Prepared by an artificial intelligence, and checked by a person.")
