from django.db import models
from django.utils import timezone

from quoting.enquiries.models import Enquiry
from quoting.pricing.totals import Totals


class Status(models.TextChoices):
    DRAFT = "draft"
    ISSUED = "issued"
    WITHDRAWN = "withdrawn"  # a draft that will never be issued


class Quote(models.Model):
    """One revision. It keeps its own copy of every figure and word, so later changes spare it."""

    enquiry = models.ForeignKey(Enquiry, models.PROTECT, related_name="quotes")
    revision = models.PositiveIntegerField()
    status = models.CharField(max_length=10, choices=Status, default=Status.DRAFT)
    created_at = models.DateTimeField(default=timezone.now)
    config_version = models.PositiveIntegerField()
    # The model that chose the lines; empty when the built-in reader did.
    model = models.CharField(max_length=300, blank=True)

    basis = models.CharField(max_length=5)
    vat_percent = models.DecimalField(max_digits=9, decimal_places=6)
    net = models.DecimalField(max_digits=14, decimal_places=2)
    vat = models.DecimalField(max_digits=14, decimal_places=2)
    gross = models.DecimalField(max_digits=14, decimal_places=2)
    lead_days = models.PositiveIntegerField(null=True)
    # The workshop's identity and wording as they stood.
    terms = models.JSONField()

    sequence = models.PositiveIntegerField(null=True)
    year = models.PositiveIntegerField(null=True)
    issued_on = models.DateField(null=True, db_index=True)
    valid_until = models.DateField(null=True)
    accepted_on = models.DateField(null=True)
    issued_by = models.CharField(max_length=40, blank=True)

    class Meta:
        ordering = ["revision"]
        constraints = [
            models.UniqueConstraint(fields=["enquiry", "revision"], name="one_quote_per_revision"),
            models.UniqueConstraint(fields=["year", "sequence"], name="one_quote_per_number"),
        ]

    @property
    def number(self) -> str:
        return f"D-{self.year}-{self.sequence:04}" if self.sequence else ""

    @property
    def totals(self) -> Totals:
        return Totals(self.net, self.vat, self.gross)


class Line(models.Model):
    quote = models.ForeignKey(Quote, models.CASCADE, related_name="lines")
    group = models.PositiveIntegerField()
    kind = models.CharField(max_length=10)
    item = models.CharField(max_length=130)
    label = models.CharField(max_length=300)
    used = models.BooleanField(default=False)
    quantity = models.DecimalField(max_digits=9, decimal_places=3)
    unit_price = models.DecimalField(max_digits=14, decimal_places=2)
    amount = models.DecimalField(max_digits=14, decimal_places=2)
    landed_cost = models.DecimalField(max_digits=14, decimal_places=2, null=True)
    derivation = models.JSONField()

    class Meta:
        ordering = ["pk"]
