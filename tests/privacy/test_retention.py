from datetime import timedelta

import pytest
import time_machine
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from quoting.audit.models import Entry, PersonalText
from quoting.audit.verification import verify
from quoting.desk import decisions, repairs
from quoting.enquiries.models import Enquiry
from quoting.inbox import ingestion
from quoting.inbox.models import Received
from quoting.operations import tasks
from quoting.privacy import retention
from tests.mail.mails import mail
from tests.support.pages import config, save
from tests.support.quotes import accept
from tests.support.scripts import RUSTY_CHAIN

pytestmark = pytest.mark.usefixtures("demo")


def after(days):
    with time_machine.travel(timezone.now() + timedelta(days)):
        retention.apply()
        return retention.left_open(config())


def erased():
    return set(Enquiry.objects.exclude(erased_at=None))


def test_closed_requests_go_in_their_time_and_those_in_hand_never(ask, quoted, owner):
    assert retention.apply in [task.run for task in tasks.IN_EACH_WORKER]
    waiting = [ask(RUSTY_CHAIN), accept(quoted()).enquiry]
    assert [each.state for each in waiting] == ["review", "accepted"]
    decisions.set_aside(dropped := ask(RUSTY_CHAIN), "spam", owner)
    repairs.mark_collected(done := accept(quoted(name="Zoé")).enquiry, owner)

    def logged():
        return set(PersonalText.objects.values_list("entry__enquiry_id", flat=True))

    entries = Entry.objects.count()
    after(180)
    assert Entry.objects.count() == entries
    after(185)
    assert logged() == {each.pk for each in waiting}
    assert dropped.messages.exists()
    after(729)
    assert erased() == set()
    assert after(732) == 2
    assert erased() == {dropped, done}
    assert done.quotes.get().document["customer"] == ["Zoé"]
    assert not done.messages.exists()
    after(9000)
    assert erased() == {dropped, done}
    assert done.quotes.get().document == {}
    assert logged() == {each.pk for each in waiting}
    assert verify()


def test_a_request_that_its_customer_let_drop_goes_too(ask, quoted):
    unanswered, chased, expired = ask("Ma chaîne est usée"), ask("Ma chaîne est usée"), quoted()
    assert [each.state for each in (unanswered, chased, expired)] == ["asked", "asked", "quoted"]
    chased.notes.create(text="Rappelée", created_at=timezone.now() + timedelta(100))
    after(185)
    assert not PersonalText.objects.filter(entry__enquiry_id=unanswered.pk).exists()
    assert PersonalText.objects.filter(entry__enquiry_id=expired.pk).exists()
    assert not erased()
    after(732)
    assert erased() == {unanswered}
    after(763)
    assert erased() == {unanswered, expired}
    assert after(832) == 0
    assert erased() == {unanswered, expired, chased}
    assert verify()


def test_it_works_in_batches(ask, owner, monkeypatch):
    monkeypatch.setattr(retention, "REQUESTS_PER_BATCH", 2)
    for _ in range(3):
        decisions.set_aside(ask(RUSTY_CHAIN), "spam", owner)
    after(800)
    assert len(erased()) == 2
    after(800)
    assert len(erased()) == 3


def test_machine_mail_sessions_and_origins_go_but_unread_mail_waits(owner_client):
    Client().post("/", {"message": RUSTY_CHAIN, "email": "zoe@example.org"})
    ingestion.ingest(mail("Absente", Auto_Submitted="auto-replied"))
    unreadable = ingestion.ingest(b"x", "damaged")[0]
    assert Enquiry.objects.get().origin
    after(2)
    assert not Enquiry.objects.get().origin
    assert Session.objects.exists()
    after(89)
    assert Received.objects.exclude(raw=b"").count() == 2
    after(91)
    assert Received.objects.exclude(raw=b"").get() == unreadable
    assert not Session.objects.exists()


def test_the_form_states_the_owners_period_and_the_model(owner_client, host, settings):
    assert "24 mo" in Client().get("/").text
    assert "request_months" in save(
        owner_client, "/atelier/reglages/donnees/durees/", request_months=0
    )
    save(owner_client, "/atelier/reglages/donnees/durees/", request_months=12)
    page = Client().get("/", headers={"accept-language": "en"}).text
    assert "erased 12 months after" in page
    assert "AI model" not in page
    settings.MODEL_URL, settings.MODEL_NAME = host.url, host.model
    page = Client().get("/", headers={"accept-language": "en"}).text
    assert "AI model" in page
    assert "sees your photos" not in page
