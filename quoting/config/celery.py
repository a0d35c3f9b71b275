import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "quoting.config.settings")

app = Celery("chiffreur", include=["quoting.flows.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
