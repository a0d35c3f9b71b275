"""What an operator meets before any command has begun its work."""

import contextlib
import os
import subprocess
import sys

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from quoting.audit.log import OPERATOR
from quoting.background import periodic
from quoting.config import data_folder, environment
from quoting.config.console import Console
from quoting.operations.monitoring import alerts
from quoting.operations.processes import site_server
from quoting.runs import model_host
from quoting.workshop.files import as_text
from tests.support.sites import command


@pytest.mark.parametrize(
    ("read", "values"),
    [
        (lambda name: environment.count(name, 8), ["eight", "0", "-1"]),
        (lambda name: environment.one_of(name, ["fr", "en"], "fr"), ["fr_FR.UTF-8"]),
        (environment.address, ["localhost"]),
        (environment.site_url, ["a.example", "https://[a", "https://a.example:x", "https://a/b"]),
        (environment.site_url, ["https://a.example?b", "https://me:hunter2@a.example"]),
        (environment.redis_url, ["localhost:6379"]),
        (environment.database, ["postgress://me:hunter2@a/b", "postgres://me:hunter2/x@a/b"]),
    ],
)
def test_a_wrong_variable_is_named_without_its_value(monkeypatch, recwarn, read, values):
    for value in values:
        monkeypatch.setenv("SOME_NAME", value)
        with pytest.raises(ImproperlyConfigured, match="SOME_NAME must") as refusal:
            read("SOME_NAME")
        assert "hunter2" not in str(refusal.value)
        assert not recwarn
    monkeypatch.setenv("SOME_NAME", "")
    read("SOME_NAME")


def test_the_address_is_read_as_a_browser_sends_it(monkeypatch):
    monkeypatch.setenv("CHIFFREUR_URL", "https://Devis.Vélo.example:8443/")
    assert environment.site_url("CHIFFREUR_URL") == "https://devis.xn--vlo-bma.example:8443"


def test_root_leaves_nothing_in_another_accounts_folder(tmp_path, monkeypatch):
    if os.geteuid() == 0:
        os.chown(tmp_path, 65534, -1)
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    with pytest.raises(ImproperlyConfigured, match="not as root"):
        data_folder.prepare(tmp_path)
    assert not list(tmp_path.iterdir())


def test_no_library_is_looked_for_in_the_current_folder(tmp_path):
    code = "import os, sys, quoting.config; assert os.getcwd() not in sys.path"
    variables = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    subprocess.run([sys.executable, "-Pc", code], cwd=tmp_path, env=variables, check=True)


def test_the_help_lists_our_commands_alone():
    listed = Console().main_help_text()
    assert "backup" in listed
    assert "migrate" in listed
    assert "flush" not in listed


@pytest.mark.parametrize("name", ["serve", "numbering"])
def test_a_later_releases_database_is_refused(demo, monkeypatch, name):
    monkeypatch.setattr(periodic, "stop_on_signals", lambda: None)
    MigrationRecorder(connection).record_applied("flows", "9999_later")
    with pytest.raises(CommandError, match="newer release"):
        command(name)


def test_the_site_starts_so_that_the_owner_can_enter_a_lost_key_again(demo, settings, monkeypatch):
    model_host.save_choice({"url": "http://127.0.0.1:1", "name": "mistral-small"}, "k", OPERATOR)
    settings.SECRET_KEY, served = "another" * 8, []
    monkeypatch.setattr(periodic, "stop_on_signals", lambda: None)
    monkeypatch.setattr(alerts, "watching", contextlib.nullcontext)
    monkeypatch.setattr(site_server, "listen", lambda *_: lambda: served.append(True))
    assert "Enter it again" in command("serve", "--only-site", "--new-key")
    assert served


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_short_text_is_not_taken_for_another_encoding(encoding):
    assert as_text("vélo 🚲".encode(encoding), "a message") == "vélo 🚲"
