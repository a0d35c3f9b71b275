"""When backups were written and read back whole."""

from datetime import datetime, timedelta

from django.utils import timezone

from quoting.audit.models import Entry

MADE = "backup.made"
MIN_DAYS_WITH_A_BACKUP, RECENT_PERIOD = 3, timedelta(days=60)


def last_good() -> datetime | None:
    made = Entry.objects.filter(enquiry_id=None, kind=MADE)
    return made.values_list("at", flat=True).last()


def last_if_regular() -> datetime | None:
    """When the last backup was made, or None if they are not regular, as before one upgrade."""
    made = Entry.objects.filter(kind=MADE, at__gt=timezone.now() - RECENT_PERIOD)
    moments = list(made.values_list("at", flat=True))
    return max(moments) if len({at.date() for at in moments}) >= MIN_DAYS_WITH_A_BACKUP else None
