from decimal import Decimal

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from quoting.enquiries.models import Enquiry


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
