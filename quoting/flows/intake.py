"""What customers do: ask, answer, or ask for a person."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from quoting.agent.findings import finding, restored, stored
from quoting.audit.log import CUSTOMER, audited, record
from quoting.enquiries import states
from quoting.enquiries.customers import Contact, customer_for
from quoting.enquiries.models import Author, Channel, Enquiry, Photo, State
from quoting.flows import leases
from quoting.workshop import versions
from quoting.workshop.errors import Refused

MAX_CHARACTERS = 4000


class TooManyRequests(Refused):
    pass


@dataclass(frozen=True)
class NewRequest:
    text: str
    contact: Contact
    channel: Channel
    language: str
    photos: Sequence[bytes] = ()
    origin: str = ""  # the sender's network address, if they are to be rate-limited
    nonce: str = ""  # the same when a form is sent twice


def receive(request: NewRequest, wake_worker: bool = True) -> Enquiry:
    text = _checked(request.text)
    if not text:
        raise Refused(_("The message is empty."))
    submission = request.nonce and _digest(request.nonce, text, request.contact, request.photos)
    with audited():
        if submission and (twin := Enquiry.objects.filter(submission=submission).first()):
            return twin
        check_rate(request.origin)
        enquiry = Enquiry.objects.create(
            customer=customer_for(request.contact),
            channel=request.channel,
            language=request.language,
            origin=request.origin and _digest(request.origin),
            submission=submission,
        )
        _store_and_queue(enquiry, "enquiry.received", text, request.photos, wake_worker)
    return enquiry


def reply(enquiry: Enquiry, text: str, photos: Sequence[bytes] = ()) -> None:
    """The answer to our questions, which resumes the same enquiry."""
    text = _checked(text)
    with audited():
        enquiry.refresh_from_db()
        if enquiry.state != State.ASKED:
            raise Refused(_("This request is no longer waiting for an answer."))
        states.move(enquiry, State.WORKING)
        _store_and_queue(enquiry, "customer.answered", text, photos, wake_worker=True)


def ask_for_a_person(enquiry: Enquiry) -> None:
    wish = finding("wants_a_person")
    with audited():
        enquiry.refresh_from_db()
        waiting = enquiry.state in states.WAITING_FOR_STAFF
        earlier = restored(enquiry.findings) if waiting else []
        if wish in earlier:
            return
        leases.cancel(enquiry)
        enquiry.findings = stored([wish, *earlier])
        if waiting:
            enquiry.save()
        else:
            states.move(enquiry, State.HANDED_OVER)
        record("customer.asked_for_a_person", CUSTOMER, enquiry_id=enquiry.pk)


def check_rate(origin: str) -> None:
    if not origin:
        return
    limit, since = settings.FORM_REQUESTS_PER_HOUR, timezone.now() - timedelta(hours=1)
    if Enquiry.objects.filter(origin=_digest(origin), created_at__gt=since).count() >= limit:
        message = _(
            "We accept %d requests an hour from one connection. "
            "Please try again later, or contact the workshop directly."
        )
        raise TooManyRequests(message % limit)


def too_long() -> Refused:
    return Refused(_("The message is longer than the limit of %d characters.") % MAX_CHARACTERS)


def _checked(text: str) -> str:
    text = text.replace("\r\n", "\n").strip()
    if len(text) > MAX_CHARACTERS:
        raise too_long()
    if "\x00" in text:
        raise Refused(_("The message is not text: it holds a null character."))
    return text


def _store_and_queue(
    enquiry: Enquiry, kind: str, text: str, photos: Sequence[bytes], wake_worker: bool
) -> None:
    version = versions.current()
    message = enquiry.messages.create(author=Author.CUSTOMER, text=text)
    for jpeg in photos:
        Photo.objects.create(message=message, jpeg=jpeg)
    run = leases.enqueue(enquiry, version.config.stop, wake_worker)
    record(
        kind,
        CUSTOMER,
        {"channel": enquiry.channel, "photos": len(photos), "run": run.pk, "limits": run.limits},
        personal={"text": text},
        enquiry_id=enquiry.pk,
        config_version=version.number,
    )


def _digest(*parts: object) -> str:
    return salted_hmac("intake", repr(parts), algorithm="sha256").hexdigest()
