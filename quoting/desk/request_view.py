"""What a person needs to know of one request."""

from datetime import datetime
from operator import attrgetter

from django.db.models import OuterRef, Subquery

from quoting.desk import queue, reasons
from quoting.enquiries.customers import contact_of, same_person
from quoting.enquiries.models import Author, Enquiry, Message, Note, State, with_enclosures
from quoting.enquiries.reasons import Reason
from quoting.enquiries.states import WAITING_FOR_STAFF
from quoting.inbox.models import Received
from quoting.workshop.models import User

MAX_HISTORY = 5


def conversation(enquiry: Enquiry) -> list[Message | Note]:
    """The messages and notes by date, each message with the mail that it came in, if any."""
    original = Received.objects.filter(message=OuterRef("pk")).values("pk")
    messages = with_enclosures(enquiry.messages.all()).annotate(original=Subquery(original))
    said: list[Message | Note] = [*messages, *enquiry.notes.select_related("by")]
    return sorted(said, key=attrgetter("created_at"))


def history(enquiry: Enquiry) -> list[Enquiry]:
    theirs = Enquiry.objects.filter(customer__in=same_person(contact_of(enquiry.customer)))
    return queue.summarised(theirs.exclude(pk=enquiry.pk).order_by("-pk")[:MAX_HISTORY])


def next_to_do(enquiry: Enquiry, user: User) -> int | None:
    """Once this one needs nobody, the unclaimed request that has waited longest."""
    if enquiry.state in (*WAITING_FOR_STAFF, State.WORKING):
        return None
    return queue.find(user, "todo", "free").values_list("pk", flat=True).first()


def needs_more_than_a_reply(enquiry: Enquiry) -> bool:
    """True if a draft or a missing price waits, since a reply settles neither."""
    return enquiry.state == State.REVIEW or any(each.is_refusal for each in reasons.of(enquiry))


def unanswered_since(enquiry: Enquiry) -> datetime | None:
    """When the customer wrote what still waits for staff, which may be a yes or a withdrawal."""
    if enquiry.state not in WAITING_FOR_STAFF or not reasons.has(enquiry, Reason.CUSTOMER_WROTE):
        return None
    written = enquiry.messages.filter(author=Author.CUSTOMER)
    return written.values_list("created_at", flat=True).last()
