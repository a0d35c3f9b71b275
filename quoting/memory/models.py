from django.db import models
from django.utils import timezone

from quoting.enquiries.models import Enquiry, Message


class Publication(models.Model):
    """One row: where the published copy of the memory stands."""

    commit = models.CharField(max_length=64)
    findings = models.JSONField(default=list)
    logged_through = models.PositiveBigIntegerField()  # the last audit entry in the daily logs
    folder_mark = models.CharField(max_length=64, blank=True)  # changes with any hand edit
    running_on = models.DateField(null=True)
    mined_on = models.DateField(null=True)
    told_of_curation = models.BooleanField(default=False)
    draft = models.JSONField(null=True)  # of a curation

    class Meta:
        db_table = "learning_publication"


class PublishedFile(models.Model):
    path = models.CharField(max_length=500, primary_key=True)
    day = models.DateField(null=True, db_index=True)  # of a daily log
    digest = models.CharField(max_length=64)
    text = models.TextField()

    class Meta:
        db_table = "learning_publishedfile"


class SemanticIndex(models.Model):
    """At most one row, and nothing that cannot be made again."""

    model = models.CharField(max_length=300)
    built_at = models.DateTimeField(default=timezone.now)
    content = models.TextField()

    class Meta:
        db_table = "learning_semanticindex"


class JournalEntry(models.Model):
    enquiry = models.ForeignKey(Enquiry, models.CASCADE, related_name="+")
    message = models.ForeignKey(Message, models.CASCADE, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now, db_index=True)
    facts = models.JSONField()

    class Meta:
        db_table = "learning_journalentry"


class Verdict(models.TextChoices):
    OPEN = "open"
    ACCEPTED = "accepted"
    REFUSED = "refused"
    UNDONE = "undone"


class Proposal(models.Model):
    habit = models.TextField()
    kind = models.CharField(max_length=20)
    category = models.CharField(max_length=20)
    card = models.JSONField()
    verdict = models.CharField(max_length=10, choices=Verdict, default=Verdict.OPEN, db_index=True)
    answered_at = models.DateTimeField(null=True)
    answered_by = models.CharField(max_length=40, blank=True)
    config_version = models.PositiveIntegerField(null=True)  # the one that accepting it made

    class Meta:
        db_table = "learning_proposal"
        ordering = ["pk"]


class Shown(models.Model):
    """A card that has used one of a sign-in's places."""

    sign_in = models.CharField(max_length=64, db_index=True)
    habit = models.TextField()
    kind = models.CharField(max_length=20)

    class Meta:
        db_table = "learning_shown"
