"""What the agent is given of an enquiry."""

from datetime import timedelta

from quoting import sql
from quoting.agent.request import Conversation
from quoting.catalogue.specifications.wanted import Said
from quoting.enquiries import photos
from quoting.enquiries.customers import Contact, contact_of
from quoting.enquiries.models import Author, Enquiry, Message, Photo
from quoting.quotes.numbering import Number
from quoting.workshop.configuration import Configuration

PHOTOS_SHOWN, PHOTO_SIDE = 3, 768


def conversation_of(enquiry: Enquiry, config: Configuration) -> Conversation:
    messages: list[Said] = []
    asked: tuple[str, ...] = ()
    staff_wrote = answers_staff = False
    for message in sql.select(Message, "enquiry_id = %s ORDER BY id", enquiry.pk):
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
        photos=_enclosed("enquiries_photo", enquiry),
        files=_enclosed("enquiries_file", enquiry),
        recent_quote=recent_quote(contact_of(enquiry.customer), config),
        answers_staff=answers_staff,
    )


def recent_quote(contact: Contact, config: Configuration) -> str:
    """The number of one for the `same_person`, which may make this request a warranty claim."""
    since = config.today() - timedelta(days=config.sending.recent_job_days)
    found = sql.rows(
        "SELECT year, sequence FROM quotes_quote WHERE issued_on > %s AND enquiry_id IN ("
        "SELECT id FROM enquiries_enquiry WHERE customer_id IN ("
        "SELECT id FROM enquiries_customer WHERE email = %s OR phone = %s))",
        *(since, contact.email.lower() or None, contact.phone or None),
    )
    return str(Number(*max(found))) if found else ""


def pictures_of(enquiry: Enquiry) -> list[bytes]:
    latest = Photo.objects.filter(message__in=enquiry.shared()).order_by("-pk")[:PHOTOS_SHOWN]
    return [photos.reduced(bytes(photo.jpeg), PHOTO_SIDE) for photo in latest]


def _enclosed(table: str, enquiry: Enquiry) -> int:
    messages = "SELECT id FROM enquiries_message WHERE enquiry_id = %s"
    statement = f"SELECT count(*) FROM {table} WHERE message_id IN ({messages})"
    return int(sql.value(statement, enquiry.pk))
