"""What the agent is given of an enquiry."""

from datetime import timedelta
from typing import Any

from django.db.models import Count

from quoting.agent.request import Conversation
from quoting.catalogue.specifications.wanted import Said
from quoting.enquiries import photos
from quoting.enquiries.customers import Contact, contact_of, same_person
from quoting.enquiries.models import Author, Enquiry, Message, Photo
from quoting.quotes.models import Quote
from quoting.quotes.numbering import Number
from quoting.workshop.configuration import Configuration

PHOTOS_SHOWN, PHOTO_SIDE = 3, 768
_WITH_COUNTS = Message.objects.annotate(
    photo_count=Count("photos", distinct=True), file_count=Count("files", distinct=True)
).order_by("pk")


def conversation_of(enquiry: Enquiry, config: Configuration) -> Conversation:
    messages: list[Said] = []
    asked: tuple[str, ...] = ()
    staff_wrote = answers_staff = False
    stored = _WITH_COUNTS.filter(enquiry=enquiry)
    for message in stored:
        if not message.is_shared:
            continue
        if message.author == Author.CUSTOMER:
            messages.append(Said(message.text, asked))
            answers_staff = staff_wrote
        elif message.text:
            staff_wrote = True
        asked = tuple(question["key"] for question in message.questions)
    return Conversation(
        messages=messages,
        names=[enquiry.customer.name],
        photos=sum(message.photo_count for message in stored),
        files=sum(message.file_count for message in stored),
        recent_quote=recent_quote(contact_of(enquiry.customer), config),
        answers_staff=answers_staff,
    )


def recent_quote(contact: Contact, config: Configuration) -> str:
    """The number of this person's latest recent quote, if any: this may be a warranty claim."""
    since = config.today() - timedelta(days=config.sending.recent_job_days)
    quotes = Quote.objects.filter(issued_on__gt=since, enquiry__customer__in=same_person(contact))
    found: list[Any] = list(quotes.order_by().values_list("year", "sequence"))
    return str(Number(*max(found))) if found else ""


def pictures_of(enquiry: Enquiry) -> list[bytes]:
    latest = Photo.objects.filter(message__in=enquiry.shared()).order_by("-pk")[:PHOTOS_SHOWN]
    return [photos.reduced(bytes(photo.jpeg), PHOTO_SIDE) for photo in latest]
