"""When backups were written and read back whole."""

from datetime import datetime, timedelta

from django.utils import timezone

from quoting.audit.models import Entry

MADE = "backup.made"
ROUTINE_DAYS, ROUTINE_WITHIN = 3, timedelta(days=60)


def last_good() -> datetime | None:
    made = Entry.objects.filter(enquiry_id=None, kind=MADE)
    return made.values_list("at", flat=True).last()


def last_of_routine() -> datetime | None:
    """None if backups are not a habit here: one made before an upgrade promises no other."""
    made = Entry.objects.filter(kind=MADE, at__gt=timezone.now() - ROUTINE_WITHIN)
    moments = list(made.values_list("at", flat=True))
    return max(moments) if len({at.date() for at in moments}) >= ROUTINE_DAYS else None
