"""With a real database file, and real commits."""

import json

SCRIPT = """
import json
from django.core.management import call_command
from django.db import connection
from quoting.setup.demo import install_demo
from quoting.memory import routine
from quoting.privacy import retention
from quoting.workshop.models import User
from tests.support import canaries
import time_machine

install_demo("operator")
canaries.plant(User.objects.create(email="owner@example.org", name="Camille", role="owner"))
routine.catch_up(print)
# A stray copy, such as SQLite leaves behind when it moves a row.
if connection.vendor == "sqlite":
    for statement in (
        "PRAGMA secure_delete=OFF",
        "CREATE TABLE moved AS SELECT 'canariform' AS word UNION SELECT 'other'",
        "DELETE FROM moved WHERE word = 'canariform'",
        "PRAGMA secure_delete=ON",
    ):
        connection.cursor().execute(statement)
before = canaries.in_the_data_folder()
call_command("customer", "erase", canaries.EMAIL, canaries.PHONE, "--yes")
erased = canaries.in_the_data_folder("canari(form|note|body|file|photo|api|mcp|thread)")
with time_machine.travel("2100-01-01"):
    retention.apply()
print(json.dumps([before, erased, canaries.in_the_data_folder()]))
"""


def test_no_file_of_the_data_folder_keeps_a_trace(installation, settings):
    installation.run("migrate")
    before, erased, expired = json.loads(installation.python(SCRIPT).splitlines()[-1])
    assert "chiffreur.sqlite3-wal" in before or settings.ON_POSTGRESQL
    assert erased == expired == []
