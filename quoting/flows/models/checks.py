from django.db import models
from django.utils import timezone

from quoting.enquiries.models import Enquiry
from quoting.flows.models.work import Leased
from quoting.quotes.models import Quote


class StoredCase(models.Model):
    name = models.CharField(max_length=100, unique=True)
    document = models.JSONField()  # see evaluation/cases.py
    enquiry = models.ForeignKey(Enquiry, models.CASCADE, null=True, related_name="+")

    class Meta:
        ordering = ["pk"]


class Evaluation(Leased):
    """One run of the stored cases."""

    created_at = models.DateTimeField(default=timezone.now)
    actor = models.CharField(max_length=40)
    model = models.CharField(max_length=300, blank=True)  # empty for the built-in reader
    config_version = models.PositiveIntegerField()
    prompt = models.CharField(max_length=32)  # changes with the model and with what it reads
    repeat = models.PositiveSmallIntegerField()
    total = models.PositiveIntegerField()
    results = models.JSONField(default=list)
    problem = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]


class SpotCheck(models.Model):
    """A quote that went out alone, drawn for a person to grade."""

    quote = models.OneToOneField(Quote, models.CASCADE, related_name="spot_check")
    is_right = models.BooleanField(null=True)
    graded_at = models.DateTimeField(null=True, db_index=True)
    # It has already sent the workshop back to review once, and does not count towards that again.
    is_spent = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]
