from decimal import Decimal

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from quoting.enquiries.models import Enquiry, Message
from quoting.quotes.models import Quote


class Leased(models.Model):
    """Work for a worker; see leases.py."""

    # When a worker should take it up, unless one renews its lease; empty once it has ended.
    due_at = models.DateTimeField(null=True, db_index=True)
    # Names the attempt that owns it until `due_at`. Any other attempt can write nothing.
    lease = models.CharField(max_length=32, blank=True)
    attempts = models.PositiveSmallIntegerField(default=0)

    class Meta:
        abstract = True


class Run(Leased):
    """The agent's work on an enquiry, from a customer's message to an outcome."""

    enquiry = models.ForeignKey(Enquiry, models.CASCADE, related_name="runs")
    created_at = models.DateTimeField(default=timezone.now)
    limits = models.JSONField()
    turns = models.PositiveIntegerField(default=0)
    tokens = models.PositiveBigIntegerField(default=0)
    cost = models.DecimalField(max_digits=20, decimal_places=9, default=Decimal(0))
    seconds = models.FloatField(default=0)
    notes = models.JSONField(default=dict)

    class Meta:
        ordering = ["pk"]


class DailySpend(models.Model):
    """What the model has cost on one of the workshop's days, calls in flight included."""

    day = models.DateField(primary_key=True)
    cost = models.DecimalField(max_digits=20, decimal_places=9, default=Decimal(0))


class ImportState(models.TextChoices):
    WORKING = "working", _("In progress")
    QUESTION = "question", _("Needs an answer")
    PREVIEW = "preview", _("To confirm")
    DONE = "done", _("Done")
    FAILED = "failed", _("Failed")
    CANCELLED = "cancelled", _("Cancelled")


class ImportJob(Leased):
    """Long work on a price list, done by a worker while a page shows its progress."""

    supplier = models.CharField(max_length=40, db_index=True)
    # "preview", "watch" and "apply" work on a file; "resort" and "undo" need none.
    action = models.CharField(max_length=10)
    state = models.CharField(max_length=10, choices=ImportState, default=ImportState.WORKING)
    actor = models.CharField(max_length=40)
    language = models.CharField(max_length=10)
    created_at = models.DateTimeField(default=timezone.now)
    name = models.CharField(max_length=255)
    content = models.BinaryField(default=b"")
    listed_on = models.DateField(null=True)
    written_on = models.DateField(null=True)  # a watched file cannot be newer than this
    # What the person has said so far, and what they are shown next.
    answers = models.JSONField(default=dict)
    report = models.JSONField(default=dict)
    percent = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["pk"]


class WatchedFolder(models.Model):
    supplier = models.CharField(max_length=40, primary_key=True)
    # The newest file's name, size and time: at the last look, and when it was last read.
    seen = models.CharField(max_length=400, blank=True)
    read = models.CharField(max_length=400, blank=True)
    digest = models.CharField(max_length=64, blank=True)
    read_at = models.DateTimeField(null=True)


class Delivery(models.TextChoices):
    WAITING = "waiting", _("Not sent yet")
    SENT = "sent", _("Gone")
    HELD = "held", _("Held back")
    FAILED = "failed", _("Not sent")
    UNCERTAIN = "uncertain", _("Perhaps not sent")
    BOUNCED = "bounced", _("Undelivered")
    CANCELLED = "cancelled", _("Cancelled")


LETTER_KINDS = {
    "received": _("Acknowledgement"),
    "question": _("Question"),
    "reply": _("Reply"),
    "declined": _("Work declined"),
    "quote": _("Quote"),
    "reminder": _("Reminder"),
    "accepted": _("Order confirmation"),
    "withdrawn": _("Receipt for a withdrawal"),
    "ready": _("Repair ready"),
    "notice": _("Notice to staff"),
}


class Letter(Leased):
    """A mail in the outbox."""

    enquiry = models.ForeignKey(Enquiry, models.CASCADE, null=True, related_name="letters")
    kind = models.CharField(max_length=20, choices=LETTER_KINDS)
    message_id = models.CharField(max_length=300, unique=True)
    to = models.EmailField()
    language = models.CharField(max_length=10)
    subject = models.TextField()
    text = models.TextField()
    attached = models.ForeignKey(Quote, models.PROTECT, null=True, related_name="+")
    is_automatic = models.BooleanField()
    is_by_ai = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    delivery = models.CharField(
        max_length=10, choices=Delivery, default=Delivery.WAITING, db_index=True
    )
    # From just before the server has the message until its answer is stored.
    is_in_flight = models.BooleanField(default=False)
    is_approved = models.BooleanField(default=False)  # by a person, so that no cap holds it
    problem = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]


class MailKind(models.TextChoices):
    REQUEST = "request", _("Request")
    REPLY = "reply", _("Reply")
    BOUNCE = "bounce", _("Bounce")
    AUTOMATIC = "automatic", _("Automatic")
    UNREADABLE = "unreadable", _("Unreadable")


class Received(models.Model):
    """A mail as it came."""

    digest = models.CharField(max_length=64, unique=True)
    kind = models.CharField(max_length=10, choices=MailKind, db_index=True)
    created_at = models.DateTimeField(default=timezone.now)
    enquiry = models.ForeignKey(Enquiry, models.CASCADE, null=True, related_name="received")
    message = models.OneToOneField(Message, models.CASCADE, null=True, related_name="+")
    mail_id = models.CharField(max_length=300, blank=True, db_index=True)  # its Message-ID
    sender = models.CharField(max_length=300, blank=True)
    subject = models.TextField(blank=True)
    problem = models.TextField(blank=True)
    is_dismissed = models.BooleanField(default=False)
    own_words = models.TextField(blank=True)  # without quoted history or signature
    text = models.TextField(blank=True)
    raw = models.BinaryField()

    class Meta:
        ordering = ["pk"]


class Mailbox(Leased):
    """How far a mailbox has been read; see mail.imap.Cursor."""

    key = models.CharField(max_length=32, primary_key=True)
    validity = models.PositiveBigIntegerField(default=0)
    last_uid = models.PositiveBigIntegerField(default=0)
    since = models.DateTimeField()
    fetched_at = models.DateTimeField(null=True)
    problem = models.TextField(blank=True)
