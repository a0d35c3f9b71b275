from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from quoting.background.models import Leased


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
        db_table = "flows_importjob"
        ordering = ["pk"]


class WatchedFolder(models.Model):
    supplier = models.CharField(max_length=40, primary_key=True)
    # The newest file's name, size and time: at the last look, and when it was last read.
    seen = models.CharField(max_length=400, blank=True)
    read = models.CharField(max_length=400, blank=True)
    digest = models.CharField(max_length=64, blank=True)
    read_at = models.DateTimeField(null=True)

    class Meta:
        db_table = "flows_watchedfolder"
