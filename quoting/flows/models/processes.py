from django.db import models


class Installation(models.Model):
    """The one row that processes on several machines agree by."""

    key_digest = models.CharField(max_length=64)
    site_url = models.TextField(blank=True)


class Heartbeat(models.Model):
    process = models.CharField(max_length=20, primary_key=True)
    seen_at = models.DateTimeField()
