from datetime import timedelta

import pytest
import time_machine
from django.db import OperationalError
from django.utils import timezone

from quoting.enquiries.models import Enquiry
from quoting.inbox import ingestion, mailbox
from quoting.inbox.models import Mailbox, Received
from quoting.mail import oauth
from quoting.workshop import toml_format
from quoting.workshop.models import Secret
from tests.mail.mails import mail
from tests.support.mail_servers import PASSWORD, USER, dovecot, oauth_provider
from tests.support.pages import config, save

PAGE = "/atelier/reglages/courrier/"


def connect(owner_client, server, **changes):
    account = {"address": USER, "secret": PASSWORD, "imap_security": "none"}
    return save(
        owner_client, PAGE, imap_host=server.host, imap_port=server.port, **account | changes
    )


def fetch():
    Mailbox.objects.update(due_at=timezone.now())
    mailbox.fetch()


@pytest.fixture
def server(demo):
    with dovecot() as server:
        yield server


def test_set_up_tested_and_read_from_the_owners_page(owner_client, server):
    server.deliver(mail("Une vieille demande"), arrival=timezone.now() - timedelta(days=2))
    assert not connect(owner_client, server)
    assert "dossier\xa0: 1." in owner_client.post(PAGE, {"test": "yes"}).text
    for raw in (b"\r\n\r\nrien", mail()):
        server.deliver(raw)
    fetch()
    fetch()
    assert list(Received.objects.values_list("kind", flat=True)) == ["unreadable", "request"]
    assert server.unseen() == 1
    assert "Dernière relève" in owner_client.get("/atelier/tableau/").text
    stored = owner_client.get(PAGE).text + toml_format.dump(config()) + Secret.objects.get().sealed
    assert "molette" not in stored


def test_the_mailbox_is_untouched_until_the_mail_is_stored(owner_client, server, monkeypatch):
    connect(owner_client, server)
    server.deliver(mail())

    def full(*_):
        raise OperationalError

    with monkeypatch.context() as patch, pytest.raises(OperationalError):
        patch.setattr(ingestion, "_log", full)
        fetch()
    assert server.unseen() == 1
    assert not Enquiry.objects.exists()
    fetch()
    assert server.unseen() == 0
    assert Enquiry.objects.count() == 1


def test_a_dead_mailbox_is_on_the_dashboard_and_the_queue(owner_client, server):
    connect(owner_client, server)
    fetch()
    connect(owner_client, server, secret="faux")
    fetch()
    assert "a refusé la connexion" in owner_client.get("/atelier/tableau/").text
    assert "n’arrivent plus" not in owner_client.get("/atelier/").text
    with time_machine.travel(timezone.now() + timedelta(minutes=20)):
        assert all(
            "n’arrivent plus" in owner_client.get(f"/atelier/{p}").text for p in ("", "tableau/")
        )


def test_the_password_does_not_follow_a_change_of_server(owner_client, server):
    connect(owner_client, server)
    assert "redonnez" in str(save(owner_client, PAGE, imap_host="localhost"))
    assert "imap_host" in save(owner_client, PAGE, imap_host="https://imap.example.org/")
    assert not save(owner_client, PAGE, folder="Devis")


def test_a_refreshed_token_is_saved_and_used(owner_client, demo):
    with oauth_provider() as provider, dovecot(oauth=provider) as server:
        client = {"client_id": "client-id", "secret": "client-secret", "refresh_token": "refresh-0"}
        assert not connect(
            owner_client, server, login="oauth", token_url=f"{provider.url}/token", **client
        )
        fetch()
        fetch()
        assert provider.refresh_token == "refresh-1"
        server.deliver(mail())
        with time_machine.travel(timezone.now() + timedelta(hours=2)):
            fetch()  # only the token that was saved can give another
        assert provider.refresh_token == "refresh-2"
        assert Enquiry.objects.count() == 1


def test_consent_at_the_provider_is_taken_only_with_our_state(owner_client, demo, monkeypatch):
    with oauth_provider() as provider:
        monkeypatch.setitem(oauth.PROVIDERS, "google", provider.client.provider)
        assert not save(
            owner_client, PAGE, login="google", client_id="client-id", secret="client-secret"
        )
        for is_ours in (False, True):
            code = provider.consent(owner_client.get(f"{PAGE}connecter/").url)
            state = provider.consented["state"] if is_ours else "forged"
            page = owner_client.get(f"{PAGE}retour/", {"code": code, "state": state}, follow=True)
            assert page.context["has_login"] is is_ours
