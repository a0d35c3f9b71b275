"""After the yes: the repair is ready, then collected."""

from datetime import datetime

from django.utils import timezone

from quoting.enquiries import states
from quoting.enquiries.models import Enquiry, State
from quoting.flows import consent, routing
from quoting.flows.desk.claims import acting, log
from quoting.flows.post import letters
from quoting.quotes import orders, revisions
from quoting.quotes.models import Standing, Status
from quoting.workshop import versions
from quoting.workshop.models import User

_ANSWERED_BY_A_CONSENT = {"customer_wrote", "may_be_consent"}
_ABOUT_A_REVISION = {"staff_draft", "accepted_meanwhile", "fresh_price"}


def record_consent(enquiry: Enquiry, answer: consent.Answer, user: User) -> None:
    with acting(enquiry, user):
        consent.accept(enquiry, answer, user.actor)
        open_points = {each["code"] for each in enquiry.findings}
        if open_points <= _ANSWERED_BY_A_CONSENT and not revisions.pending(enquiry):
            routing.to_rest(enquiry)


def record_refusal(enquiry: Enquiry, revision: int, user: User) -> None:
    with acting(enquiry, user):
        consent.decline(enquiry, revision, user.actor)


def record_withdrawal(enquiry: Enquiry, order_id: int, at: datetime | None, user: User) -> None:
    with acting(enquiry, user):
        consent.withdraw(enquiry, order_id, enquiry.customer.name, actor=user.actor, at=at)


def record_early_start(enquiry: Enquiry, user: User) -> None:
    with acting(enquiry, user):
        consent.start_early(enquiry, user.actor)


def mark_ready(enquiry: Enquiry, user: User) -> None:
    with acting(enquiry, user):
        order = orders.in_force(enquiry)
        if order is None or order.ready_at:
            raise states.changed_meanwhile()
        order.ready_at = timezone.now()
        order.save()
        routing.rest_unless_waiting(enquiry)
        log("repair.ready", enquiry, user, number=order.quote.number)
        letters.send("ready", enquiry, user.actor, order=order)


def cancel_order(enquiry: Enquiry, user: User) -> None:
    """For an erased request, where there is nobody left to tell."""
    with acting(enquiry, user, even_if_erased=True):
        order = orders.in_force(enquiry)
        if order is None or order.collected_on or not enquiry.erased_at:
            raise states.changed_meanwhile()
        enquiry.quotes.filter(status=Status.ISSUED).update(status=Status.CANCELLED)
        order.standing = Standing.CANCELLED
        order.save()
        states.move(enquiry, State.SET_ASIDE)
        log("order.cancelled", enquiry, user, number=order.quote.number)


def mark_collected(enquiry: Enquiry, user: User) -> None:
    with acting(enquiry, user, even_if_erased=True):
        order = orders.in_force(enquiry)
        if order is None or order.collected_on:
            raise states.changed_meanwhile()
        order.ready_at = order.ready_at or timezone.now()
        order.collected_on = versions.current().config.today()
        order.save()
        routing.drop_drafts(enquiry)
        revisions.fall_back_to(order.quote)
        enquiry.findings = [f for f in enquiry.findings if f["code"] not in _ABOUT_A_REVISION]
        if enquiry.state in states.WAITING_FOR_STAFF and enquiry.findings:
            routing.to_staff(enquiry)
        else:
            routing.to_rest(enquiry)
        log("repair.collected", enquiry, user, number=order.quote.number)
