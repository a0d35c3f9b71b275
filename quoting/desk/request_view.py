"""What a person needs to know of one request, and what they can do about it."""

from datetime import datetime
from operator import attrgetter
from typing import NamedTuple

from django.db.models import OuterRef, Subquery

from quoting.desk import queue, reasons
from quoting.enquiries.customers import contact_of, same_person
from quoting.enquiries.models import Author, Channel, Enquiry, Message, Note, State, with_enclosures
from quoting.enquiries.reasons import Reason
from quoting.enquiries.states import WAITING_FOR_STAFF
from quoting.evaluation import stored_cases
from quoting.inbox.models import Received
from quoting.quotes import orders, revisions
from quoting.runs import routing
from quoting.workshop.models import User

HISTORY = 5


class Moves(NamedTuple):
    """Which buttons make sense now. Each decision checks again when it is taken."""

    edit: bool
    rest: bool
    hand_back: bool
    decline: bool
    set_aside: bool
    keep_as_a_case: bool


def moves(enquiry: Enquiry, user: User) -> Moves:
    order = orders.in_force(enquiry)
    is_free = enquiry.state != State.WORKING and enquiry.holder in (None, user)
    is_unfinished = is_free and not (order and order.collected_on)
    can_close = is_unfinished and enquiry.state != State.SET_ASIDE
    is_with_a_person = enquiry.state in WAITING_FOR_STAFF or (
        enquiry.state == State.ASKED and enquiry.taken_over
    )
    return Moves(
        edit=is_unfinished,
        rest=is_free and routing.can_rest(enquiry),
        hand_back=is_free and is_with_a_person and not revisions.was_quoted(enquiry),
        decline=can_close and enquiry.channel != Channel.TRIAL,
        set_aside=can_close and not revisions.current(enquiry),
        keep_as_a_case=stored_cases.can_be_a_case(enquiry),
    )


def conversation(enquiry: Enquiry) -> list[Message | Note]:
    """With the notes, and for each message the mail that it came in, if any."""
    original = Received.objects.filter(message=OuterRef("pk")).values("pk")
    messages = with_enclosures(enquiry.messages.all()).annotate(original=Subquery(original))
    said: list[Message | Note] = [*messages, *enquiry.notes.select_related("by")]
    return sorted(said, key=attrgetter("created_at"))


def history(enquiry: Enquiry) -> list[Enquiry]:
    theirs = Enquiry.objects.filter(customer__in=same_person(contact_of(enquiry.customer)))
    return queue.summarised(theirs.exclude(pk=enquiry.pk).order_by("-pk")[:HISTORY])


def next_to_do(enquiry: Enquiry, user: User) -> int | None:
    """Once this one needs nobody, the unclaimed request that has waited longest."""
    if enquiry.state in (*WAITING_FOR_STAFF, State.WORKING):
        return None
    return queue.find(user, "todo", "free").values_list("pk", flat=True).first()


def outlasts_a_reply(enquiry: Enquiry) -> bool:
    """A word to the customer settles neither a draft nor a missing price."""
    return enquiry.state == State.REVIEW or any(each.is_refusal for each in reasons.of(enquiry))


def unanswered_since(enquiry: Enquiry) -> datetime | None:
    """When the customer wrote what still waits for staff, which may be a yes or a withdrawal."""
    if enquiry.state not in WAITING_FOR_STAFF or not reasons.has(enquiry, Reason.CUSTOMER_WROTE):
        return None
    written = enquiry.messages.filter(author=Author.CUSTOMER)
    return written.values_list("created_at", flat=True).last()
