from django.db import models
from django.utils import timezone

from quoting.enquiries.models import Enquiry
from quoting.workshop.models import Token


class Submission(models.Model):
    """A request that came with a token. Only that token can read it back."""

    token = models.ForeignKey(Token, models.PROTECT, related_name="+")
    enquiry = models.OneToOneField(Enquiry, models.CASCADE, related_name="+")
    key = models.CharField(max_length=64)  # a digest of the idempotency key
    content = models.CharField(max_length=64)  # and one of what was sent with it
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "flows_submission"
        constraints = [models.UniqueConstraint(fields=["token", "key"], name="one_per_key")]
