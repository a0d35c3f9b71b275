"""Every way that an enquiry can change state."""

from django.utils import timezone
from django.utils.translation import gettext as _

from quoting.enquiries.models import Enquiry, State
from quoting.workshop.errors import Refused

WAITING_FOR_STAFF = (State.REVIEW, State.HANDED_OVER)
NEXT: dict[str, set[State]] = {
    State.WORKING: {State.ASKED, State.REVIEW, State.HANDED_OVER, State.QUOTED},
    State.ASKED: {State.WORKING, State.HANDED_OVER, State.SET_ASIDE},
    State.REVIEW: {State.QUOTED, State.ASKED, State.HANDED_OVER, State.WORKING, State.SET_ASIDE},
    State.HANDED_OVER: {State.WORKING, State.SET_ASIDE},
    State.QUOTED: {State.HANDED_OVER},
    State.SET_ASIDE: {State.HANDED_OVER},
}


def move(enquiry: Enquiry, state: State) -> None:
    """Save the enquiry in its new state. Read it and call this inside one `audited()`."""
    if state not in NEXT[enquiry.state]:
        raise changed_meanwhile()
    if not (enquiry.state in WAITING_FOR_STAFF and state in WAITING_FOR_STAFF):
        enquiry.state_since = timezone.now()  # it keeps its place within the queue
    if state in (State.ASKED, State.QUOTED) and not enquiry.answered_at:
        enquiry.answered_at = timezone.now()
    enquiry.state = state
    enquiry.save()


def changed_meanwhile() -> Refused:
    return Refused(_("This request has changed in the meantime. Here is where it stands."))
