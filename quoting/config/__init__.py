"""Settings, URLs, the Celery application and the console command."""

from quoting.config.celery import app as celery_app

__all__ = ["celery_app"]
