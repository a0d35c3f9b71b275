import os
import sys

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "quoting.config.settings")

_import_path = sys.path.copy()
app = Celery("chiffreur", include=["quoting.operations.tasks"])
# Celery has put the current folder first, where any stray file could stand in for a library.
sys.path[:] = _import_path
app.config_from_object("django.conf:settings", namespace="CELERY")
