from decimal import Decimal

from django.db import models
from django.utils import timezone

from quoting.enquiries.models import Enquiry


class Run(models.Model):
    """The agent's work on an enquiry, from a customer's message to an outcome."""

    enquiry = models.ForeignKey(Enquiry, models.CASCADE, related_name="runs")
    created_at = models.DateTimeField(default=timezone.now)
    # When the sweeper should wake a worker for it; empty once it has ended.
    due_at = models.DateTimeField(null=True, db_index=True)
    # Names the attempt that owns it until `due_at`. Any other attempt can write nothing.
    lease = models.CharField(max_length=32, blank=True)
    attempts = models.PositiveSmallIntegerField(default=0)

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
