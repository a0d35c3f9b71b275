import gettext
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from babel.messages.pofile import read_po
from django.core.management import call_command

from tests.support.servers import program

ROOT = Path(__file__).parent.parent
CATALOGUE = "quoting/locale/fr/LC_MESSAGES/django"


def test_every_string_is_in_the_compiled_french_catalogue(tmp_path):
    program("xgettext")
    for folder in ("quoting", "templates"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("*.pyc"))
    shutil.copy(ROOT / "manage.py", tmp_path)
    command = [sys.executable, "manage.py", "makemessages", "--locale=fr", "--verbosity=0"]
    subprocess.run(command, cwd=tmp_path, check=True)
    with (tmp_path / f"{CATALOGUE}.po").open("rb") as file:
        messages = [message for message in read_po(file) if message.id]
    with (ROOT / f"{CATALOGUE}.mo").open("rb") as file:
        compiled = gettext.GNUTranslations(file)
    assert len(messages) > 200
    for message in messages:
        if message.pluralizable:
            assert compiled.ngettext(*message.id, 2) == message.string[1]
        else:
            assert compiled.gettext(message.id) == message.string, message.id


@pytest.mark.django_db
def test_no_migration_is_missing():
    call_command("makemigrations", "--check", "--dry-run", verbosity=0)
