"""That a moved installation is whole and carries on is checked in tests/releases."""

import shutil

import psycopg
import pytest
from django.core.management import CommandError
from django.db import connection

from quoting.enquiries.models import Customer, Enquiry, Message
from tests.support.sites import command, new_database, opened


@pytest.fixture
def source(seed, tmp_path):
    with opened(shutil.copytree(seed.folder, tmp_path / "data")) as folder:
        yield folder


@pytest.fixture
def target(any_postgresql):
    return new_database(any_postgresql)


def tables_in(url):
    with psycopg.connect(url) as database:
        return database.execute("SELECT relname FROM pg_stat_user_tables").fetchall()


def test_text_that_only_sqlite_takes_is_named_then_mended_on_request(source, target):
    Customer.objects.filter(pk=1).update(name="é" * 150)
    Message.objects.filter(pk=1).update(text="a\0b\t\\N\n")
    Enquiry.objects.filter(pk=1).update(supplied={"a\0": ["\ud800", 1.5, None]})
    connection.close()
    before = (source / "chiffreur.sqlite3").read_bytes()
    with pytest.raises(CommandError, match=r"Values: 3, .*enquiries_customer\.name #1"):
        command("move-database", target)
    assert not tables_in(target)

    said = command("move-database", target, "--mend-text")
    assert all(each in said for each in ("chain is intact", "PostgreSQL: 3", "set DATABASE_URL"))
    with pytest.raises(CommandError, match="not empty"):
        command("move-database", target, "--mend-text")
    connection.close()
    assert (source / "chiffreur.sqlite3").read_bytes() == before
    with opened(source, target):
        assert Customer.objects.get(pk=1).name == "é" * 100
        assert Message.objects.get(pk=1).text == "a�b\t\\N\n"
        assert Enquiry.objects.get(pk=1).supplied == {"a�": ["�", 1.5, None]}
        assert "metro:CH-9" in command("catalogue", "search", "chaine")
        with pytest.raises(CommandError, match="already"):
            command("move-database", target)


def test_a_broken_chain_is_not_moved(source, target):
    connection.cursor().execute("UPDATE audit_personaltext SET text = '{}'")
    with pytest.raises(CommandError, match="was changed"):
        command("move-database", target)
    assert not tables_in(target)


def test_a_wrong_target_is_refused_without_showing_its_password(source, target):
    with psycopg.connect(target) as database:
        database.execute("CREATE TABLE another_program (id int)")
    absent = target.replace("postgres@", "postgres:hunter2@") + "x"
    slips = {target: "not empty", absent: "does not exist", "mysql://a/b": "must look like"}
    for url, cause in slips.items():
        with pytest.raises(CommandError, match=cause) as refusal:
            command("move-database", url)
        assert "hunter2" not in str(refusal.value)
    assert tables_in(target) == [("another_program",)]
