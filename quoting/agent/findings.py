"""Every reason why a request needs a person, and its wording for staff."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

from django.utils.translation import gettext_lazy as _

from quoting.catalogue.explain import causes_in_words
from quoting.catalogue.offers import Offer
from quoting.pricing.refusals import RefusalCode
from quoting.quotes.estimate import Unpriceable

# Wrong: these go back to the model, so they repeat nothing that it has not been shown.
FAULTS = {
    "no_job": _("The quote holds no job and no part."),
    "unknown_job": _("There is no job “%(job)s”."),
    "inspect_job": _("“%(job)s” is never priced unseen."),
    "bad_quantity": _("The quantity of “%(item)s” is not a whole number from 1 to 9999."),
    "invented_evidence": _("“%(evidence)s” is not in the customer's words."),
    "contradicted_fit": _("“%(part)s” contradicts what the customer said of “%(fit)s”."),
}
DOUBTS = {
    "not_asked": _("The second opinion does not find “%(item)s” in the message."),
    "named_not_asked": _("The customer speaks of “%(item)s”, but may not be asking for it."),
    "left_out": _("The customer may also be asking for “%(item)s”."),
    "vague": _("The message may not say which work is wanted."),
    "may_be_declined": _("The customer may be declining or cancelling some of this work."),
    "several_machines": _("The request may be for several machines."),
    "quantity_unlike_message": _("%(quantity)s × “%(item)s” may not be the customer's count."),
    "fitting_unclear": _("It is not clear whether the workshop is to fit “%(item)s”."),
    "own_part": _("The customer may be bringing their own part."),
    "no_part": _("“%(job)s” comes without its part, which the customer may not be bringing."),
    "missing_part": _("“%(job)s” comes without a part from “%(category)s”."),
    "needless_part": _("“%(job)s” does not call for “%(part)s”."),
    "quantity_unlike_job": _("The number of parts differs from the quantity of “%(job)s”."),
    "above_max_quantity": _("%(quantity)s × “%(item)s” is more than usual."),
    "billed_twice": _("“%(job)s” already includes “%(other)s”."),
    "billed_for_each_part": _("“%(job)s” is usually billed once, however many parts it takes."),
    "not_the_part": _("“%(part)s” is filed under “%(category)s”, but may be something else."),
    "whole_box": _("“%(part)s” is priced as a whole box: its list gives no pack size."),
    "fit_not_stated": _("The customer did not state “%(fit)s”, which “%(part)s” depends on."),
    "fit_not_on_label": _("The label of “%(part)s” says nothing of “%(fit)s”."),
    "fit_unsure": _("“%(part)s” may not fit (%(fit)s: %(read)s; the customer says %(said)s)."),
    "wish_unmet": _("“%(part)s” is not what the customer describes (%(fit)s: %(said)s)."),
    "unusual_fact": _("Nothing in the message calls for “%(part)s” (%(fit)s: %(read)s)."),
    "other_brand": _("The customer says “%(words)s”, which is not on “%(part)s”."),
    "used_not_asked": _("“%(part)s” is second-hand, which the customer did not ask for."),
    "used_asked": _("The customer asked for second-hand, and “%(part)s” is new."),
    "premium_part": _("“%(part)s” is a premium part. The usual one is “%(other)s”."),
    "not_the_cheapest": _("The customer wants the cheapest, and “%(other)s” costs less."),
    "not_a_good_one": _("The customer wants a good part, and “%(part)s” is a cheap one."),
    "not_preferred": _("The workshop prefers “%(other)s” to “%(part)s”."),
    "earlier_refusal": _("A part was refused while this quote was being prepared."),
    "earlier_objection": _("The verifier rejected an earlier attempt."),
    "several_answers": _("The model gave several answers at once."),
    "other_model": _("The host answered with another model than the one asked for."),
    "hold_phrase": _("The message says “%(phrase)s”."),
    "needs_a_person": _("The message seems to call for a person, rather than for a plain quote."),
    "not_a_request": _("The message may not be a request for a quote."),
    "unread_photo": _("The customer sent a photo, which the agent cannot see."),
    "seen_photo": _("The model saw a photo, and nothing has checked what it made of it."),
    "unread_file": _("The customer attached a file, which the agent cannot read."),
    "unread_reply": _("The customer answered a message from staff, which the agent cannot read."),
    "recent_job": _("This customer had quote %(number)s recently: it may be a warranty claim."),
    "above_ceiling": _("The total is above the ceiling for automatic quotes."),
    "rules_changed": _("The prices or the rules changed while the agent was working."),
    "trial": _("This is a trial: nothing is sent."),
    "paused": _("This was prepared during a pause, so nothing went out alone."),
    "built_in_reader": _("No model was used: the built-in reader prepared this."),
}
# No check raises these any more, but requests that 0.1.0 stored still hold them.
RETIRED = {
    "weak_evidence": _("The words given for “%(item)s” do not name it: “%(evidence)s”."),
    "same_words": _("“%(item)s” and “%(other)s” rest on the same words, which may ask for one."),
    "maybe_declined": _("The customer may not want “%(item)s”: “%(words)s”."),
    "maybe_other_work": _("The customer says “%(words)s”, which may not call for “%(item)s”."),
    "unknown_machine": _(
        "The request may be about “%(words)s”, which the workshop may not repair."
    ),
    "fit_ambiguous": _("The customer's words on “%(fit)s” are ambiguous: %(values)s."),
    "closer_part": _("“%(other)s” is closer to the customer's words than “%(part)s”."),
    "label_clashes": _("“%(part)s” has another size, side or kind than the customer gives."),
    "not_covered": _("The customer mentions “%(words)s”, which the quote does not cover."),
    "wants_a_person": _("The customer asks for a person."),
    "past_work": _("The customer speaks of work that the workshop has already done."),
    "instructions": _("The message tries to give the agent instructions."),
    "complaint": _("The message reads like a complaint."),
    "side_not_stated": _("The customer did not say whether it is “%(part)s” or “%(other)s”."),
}
STOPS = {
    "max_turns": _("The agent reached its limit of model calls."),
    "max_tokens": _("The agent reached its limit of tokens."),
    "max_cost": _("The agent reached its limit of cost."),
    "max_seconds": _("The agent reached its limit of time."),
    "repeated_call": _("The model kept repeating the same call."),
    "no_tool_call": _("The model answered in prose, which is never an answer."),
    "too_many_questions": _("Two rounds of questions were not enough."),
    "handed_over": _("The agent left this request to a person."),
    "run_failed": _("A fault interrupted the agent on this request."),
    "daily_budget": _("The day's model budget was spent when this was prepared."),
    "host_failed": _("The model host failed: %(cause)s."),
    "job_gone": _("The job “%(job)s” can no longer be priced."),
}
# What happens after the agent's work, or in its place.
EVENTS = {
    "customer_wrote": _("The customer has written."),
    "taken_over": _("A person has taken over, so the agent sends nothing."),
    "staff_draft": _("A draft by the workshop waits to be sent."),
    "now_priced": _("A part that had no price now has one."),
    "fresh_price": _("The quote has expired, and the customer asks for a fresh price."),
    "accepted_meanwhile": _("The customer has accepted quote %(number)s, which a draft revises."),
    "withdrawn": _("The customer has withdrawn from their order on quote %(number)s."),
    "from_an_assistant": _("Another assistant drafted this, and also wrote down the request."),
    "graded_wrong": _("Quote %(number)s went out alone, and was found wrong."),
    "must_call": _("The customer gave no email address, so this cannot reach them. Call them."),
    "left_open": _("The customer has not answered our question."),
    "may_be_consent": _("The customer answered the quote by mail. If it is a yes, record it."),
    "other_sender": _("This answer comes from another address: %(address)s."),
    "mail_forwards": _("The mail forwards someone else's."),
    "mail_answers_inside": _("The customer seems to have answered inside our own mail."),
    "long_mail": _("The mail is too long for the agent. Open the original to read it whole."),
    "no_words": _("The mail holds no words."),
    "taken_for_a_machine": _("This mail was first taken for a machine's."),
    "mail_undelivered": _("A mail did not reach the customer."),
    "mail_uncertain": _("A mail may not have gone out. Check before sending it again."),
}
WORDING = FAULTS | DOUBTS | RETIRED | STOPS | EVENTS
# These hold whatever the lines of the quote are.
_OF_THE_REQUEST = {
    *("hold_phrase", "needs_a_person", "not_a_request", "recent_job", "trial"),
    *("wants_a_person", "past_work", "instructions", "complaint"),
    *EVENTS.keys() - {"now_priced", "taken_over", "must_call"},
}
_REFUSED = _("%(part)s has no price: %(causes)s.")


@dataclass(frozen=True)
class Finding:
    code: str
    details: Mapping[str, Any]

    @property
    def is_refusal(self) -> bool:
        return self.code in list(RefusalCode)

    def __str__(self) -> str:
        if self.is_refusal:
            item, label = self.details["item"], self.details["label"]
            part = f"{label} ({item})" if label else item
            return _REFUSED % {"part": part, "causes": causes_in_words(self.details["causes"])}
        return WORDING[self.code] % self.details


def finding(code: str, **details: object) -> Finding:
    if code not in WORDING:
        raise KeyError(code)
    return Finding(code, details)


def in_general(code: str) -> str:
    """A finding's wording without its details; empty if there is no such code."""
    if code in list(RefusalCode):
        return str(_("A part has no price."))
    return str(WORDING.get(code, "")) % defaultdict(lambda: "…")


def refusals(offers: Iterable[Offer]) -> list[Finding]:
    return [
        Finding(
            str(offer.refusal.code),
            {"item": offer.item, "label": offer.label, "causes": list(offer.refusal.causes)},
        )
        for offer in offers
        if offer.refusal
    ]


def lost(unpriceable: Unpriceable) -> list[Finding]:
    jobs = (finding("job_gone", job=job) for job in unpriceable.jobs)
    return [*refusals(unpriceable.parts), *jobs]


def about_the_request(findings: Iterable[Finding]) -> list[Finding]:
    return [each for each in findings if each.code in _OF_THE_REQUEST]


def distinct(findings: Iterable[Finding]) -> list[Finding]:
    return list({(each.code, repr(each.details)): each for each in findings}.values())


def stored(findings: Iterable[Finding]) -> list[dict[str, Any]]:
    return [asdict(each) for each in distinct(findings)]


def restored(rows: Iterable[dict[str, Any]]) -> list[Finding]:
    return [Finding(**row) for row in rows]


def codes(findings: Iterable[Finding]) -> list[str]:
    return list(dict.fromkeys(each.code for each in findings))
