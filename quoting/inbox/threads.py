"""Which request a mail belongs to. A subject or a quote's number can be guessed, so is no proof."""

import re
from datetime import timedelta

from django.utils import timezone

from quoting.enquiries.models import Enquiry
from quoting.inbox.models import Received
from quoting.mail import quoted_text
from quoting.mail.reading import Incoming
from quoting.outbox.models import Delivery, Letter

_LINK = re.compile(r"/demande/([\w-]{32})/")
BOUNCE_WINDOW = timedelta(days=7)


def enquiry_of(mail: Incoming, writer: str) -> Enquiry | None:
    ours = Letter.objects.filter(message_id__in=mail.references, enquiry__isnull=False)
    by_id = dict(ours.values_list("message_id", "enquiry"))
    if nearest := next((by_id[each] for each in mail.references if each in by_id), None):
        return Enquiry.objects.get(pk=nearest)
    tokens = _LINK.findall(mail.full_text)[:20]
    linked = Enquiry.objects.filter(token__in=tokens, erased_at=None).last()
    # They may add to their own mail before they have any of ours.
    own = Received.objects.filter(mail_id__in=mail.references, enquiry__customer__email=writer)
    earlier = own.select_related("enquiry").defer("raw").last() if writer else None
    return linked or (earlier.enquiry if earlier else None)


def answers_a_notice(mail: Incoming) -> bool:
    return Letter.objects.filter(message_id__in=mail.references, enquiry=None).exists()


def typed_inside(mail: Incoming, enquiry: Enquiry) -> str:
    """What the customer wrote within our mail, in a client that does not mark what it quotes."""
    if enquiry.token not in mail.history or re.search(r"(?m)^>", mail.full_text):
        return ""
    ours = enquiry.letters.values_list("subject", "text")
    theirs = enquiry.received.values_list("subject", "text")
    return quoted_text.additions(mail.history, (text for pair in (*ours, *theirs) for text in pair))


def bounced_letters(bounce: Incoming) -> list[Letter]:
    """The letters whose ids a bounce quotes, or else the last to an address that it names."""
    gone = Letter.objects.exclude(delivery__in=(Delivery.BOUNCED, Delivery.CANCELLED))
    if bounce.bounced_ids:
        return list(gone.filter(message_id__in=bounce.bounced_ids))
    named = re.findall(r"[\w.+'-]{1,64}@[\w.-]{1,200}\w", bounce.full_text[:5000].lower())
    recent = gone.filter(delivery=Delivery.SENT, created_at__gt=timezone.now() - BOUNCE_WINDOW)
    return list(recent.filter(to__in=named[:50]).order_by("-pk")[:1])
