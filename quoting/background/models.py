from django.db import models


class Leased(models.Model):
    """Work for a worker; see leases.py."""

    # When a worker should take it up, unless one renews its lease; empty once it has ended.
    due_at = models.DateTimeField(null=True, db_index=True)
    # Names the attempt that owns it until `due_at`. Any other attempt can write nothing.
    lease = models.CharField(max_length=32, blank=True)
    attempts = models.PositiveSmallIntegerField(default=0)

    class Meta:
        abstract = True


class Heartbeat(models.Model):
    process = models.CharField(max_length=20, primary_key=True)
    seen_at = models.DateTimeField()

    class Meta:
        db_table = "flows_heartbeat"
