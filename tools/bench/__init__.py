"""`make bench`. Each section runs in a process and an installation of its own, and prints rows."""

import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tests.settings")
django.setup()
