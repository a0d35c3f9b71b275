from django.db import models
from django.utils import timezone

from quoting.background.models import Leased
from quoting.enquiries.models import Enquiry


class StoredCase(models.Model):
    name = models.CharField(max_length=100, unique=True)
    document = models.JSONField()  # see evaluation/cases.py
    enquiry = models.ForeignKey(Enquiry, models.CASCADE, null=True, related_name="+")

    class Meta:
        db_table = "flows_storedcase"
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
        db_table = "flows_evaluation"
        ordering = ["pk"]
