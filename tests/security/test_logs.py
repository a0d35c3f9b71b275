import io
import logging
import smtplib
import subprocess

import pytest
from django.db import connection, transaction
from django.test import Client
from pydantic import TypeAdapter

from quoting.answering import agent_run
from quoting.operations import tasks
from quoting.web.customer import page
from tests.support.installation import MANAGE

CANARY = "canary-" + "7f3a"  # in two, since frames show their line of code


@pytest.fixture
def log():
    """What the product's own handler writes."""
    [handler] = [each for each in logging.getLogger().handlers if each.name == "stderr"]
    before = handler.setStream(written := io.StringIO())
    yield written
    handler.setStream(before)
    assert CANARY not in written.getvalue()


def in_pydantic(*arguments):
    TypeAdapter(int).validate_python(CANARY)


def in_the_database(*arguments):
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(f'SELECT 1 FROM "{CANARY}"')


def in_smtp(*arguments):
    try:
        raise smtplib.SMTPRecipientsRefused({CANARY: (550, CANARY)})
    except OSError as error:
        error.add_note(CANARY)
        raise ExceptionGroup(CANARY, [KeyError(CANARY)]) from error


@pytest.mark.parametrize(
    ("fail", "kind"),
    [(in_pydantic, "ValidationError"), (in_the_database, "django.db"), (in_smtp, "SMTPRecip")],
)
def test_a_failure_gives_its_type_and_frames_and_no_value(ask, log, monkeypatch, fail, kind):
    token = ask(f"Ma chaîne {CANARY}").token
    monkeypatch.setattr(page, "show", fail)
    monkeypatch.setattr(agent_run, "answer", fail)
    response = Client(raise_request_exception=False).get(f"/demande/{token}/?q={CANARY}")
    assert response.status_code in (500, 503)
    assert CANARY not in response.text
    tasks.answer.apply([CANARY])
    of_the_page, _, of_the_task = log.getvalue().partition("celery.app.trace")
    assert f"{response.status_code} at /demande/<" in of_the_page
    assert token not in log.getvalue()
    for report in (of_the_page, of_the_task):
        assert kind in report
        assert f"in {fail.__name__}" in report


def test_bad_requests_and_wrong_passwords_are_not_quoted(client, demo, log):
    client.get(f"/demande/{CANARY}/", headers={"host": CANARY})
    client.post(f"/atelier/connexion/?{CANARY}", {"username": CANARY, "password": CANARY})
    assert "DisallowedHost" in log.getvalue()
    assert "login failure" in log.getvalue()


def test_a_librarys_message_is_kept_only_as_its_source_has_it(log):
    library = logging.getLogger("library")
    library.error(f"Cannot serve {CANARY}")
    library.error("Cannot reach %s: %s, try %d", CANARY, OSError(111, CANARY), 2)
    assert f"{__file__}, line" in log.getvalue()
    assert "Cannot reach …: ConnectionRefusedError (ECONNREFUSED), try 2" in log.getvalue()


def test_threads_warnings_and_crashes_are_as_discreet(installation):
    code = (
        f"import threading, warnings; secret = {CANARY!r}; warnings.warn(secret);"
        "thread = threading.Thread(target=int, args=[secret]); thread.start(); thread.join();"
        "{}[secret]"
    )
    command = [*MANAGE, "shell", "--command", code]
    done = subprocess.run(command, env=installation.env, capture_output=True, text=True)
    assert done.returncode == 1
    assert all(each in done.stderr for each in ("UserWarning", "ValueError", "KeyError"))
    assert CANARY not in done.stderr
