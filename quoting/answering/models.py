from django.db import models

from quoting.quotes.models import Quote


class SpotCheck(models.Model):
    """A quote that went out alone, drawn for a person to grade."""

    quote = models.OneToOneField(Quote, models.CASCADE, related_name="spot_check")
    is_right = models.BooleanField(null=True)
    graded_at = models.DateTimeField(null=True, db_index=True)
    # It has already sent the workshop back to review once, and does not count towards that again.
    is_spent = models.BooleanField(default=False)

    class Meta:
        db_table = "flows_spotcheck"
        ordering = ["pk"]
