"""A double tap drops the first answer unread, with its cookies. A reload has read it."""

import copy
import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from quoting.audit.models import Entry
from quoting.workshop import invitations, receipts, team, tokens
from quoting.workshop.models import Role, SentForm, Token
from tests.security.test_signing_in import ACCOUNT, LOGIN, PASSWORD, Phone, is_in
from tests.support.pages import config, form_with, forms_of, upload
from tests.support.scripts import RUSTY_CHAIN

pytestmark = pytest.mark.usefixtures("demo")
S = "/atelier/reglages"
TOKEN = {"name": "Site", "scopes": "orders"}


@pytest.fixture(params=["double tap", "reload"])
def twice(request):
    def twice(browser, page, button, /, **typed):
        """The second answer, which must have written nothing more."""
        address, sent = form_with(browser.get(page, follow=True), button)
        cookies = copy.deepcopy(browser.cookies)
        browser.post(address, sent | typed)
        if request.param == "double tap":
            browser.cookies = cookies
        entries = Entry.objects.count()
        answer = browser.post(address, sent | typed, follow=True)
        assert Entry.objects.count() == entries
        return answer

    return twice


def secret_on(page):
    return re.search(r"<pre[^>]*>(.*?)</pre>", page.text, re.DOTALL)[1]


def test_a_token_is_made_once_and_still_shown(owner_client, twice):
    secret = secret_on(twice(owner_client, f"{S}/programmes/", "name", **TOKEN))
    assert tokens.find(secret) == Token.objects.get()
    assert secret not in str(list(SentForm.objects.values()))


def test_the_invitation_that_is_shown_works(owner_client, twice):
    link = secret_on(twice(owner_client, f"{S}/equipe/", "email", email="lou@example.org"))
    assert Client().get(link).status_code == 200


def test_the_recovery_codes_are_shown_and_the_session_kept(mechanic, twice):
    team.set_password(mechanic, PASSWORD)
    phone = Phone(mechanic)
    page = twice(phone.browser, ACCOUNT, "code", code=phone.code(), password=PASSWORD)
    assert len(secret_on(page).split()) == 10
    assert is_in(phone.browser)


def test_an_invitation_is_accepted(twice):
    link = f"/atelier/bienvenue/{invitations.invite('l@example.org', Role.STAFF, 'operator')}/"
    page = twice(Client(enforce_csrf_checks=True), link, "name", name="Lou", password=PASSWORD)
    assert page.wsgi_request.path == "/atelier/"


def test_a_new_password_leads_to_signing_in(mechanic, twice):
    link = "/atelier/mot-de-passe/{}/{}/".format(*team.reset_link_arguments(mechanic, "operator"))
    page = twice(Client(), link, "new_password1", new_password1=PASSWORD, new_password2=PASSWORD)
    assert page.wsgi_request.path == LOGIN


def test_a_job_is_added_once(owner_client, twice):
    page = twice(owner_client, f"{S}/fiche/job/", "label", label="Lavage", price="20")
    assert [job.label for job in config().job].count("Lavage") == 1
    assert [message.level_tag for message in page.context["messages"]] == ["success"]


def test_a_button_of_the_desk_answers_as_it_first_did(owner_client, ask):
    page = owner_client.get(f"/atelier/demandes/{ask(RUSTY_CHAIN).pk}/")
    [(address, sent)] = [(a, s) for _, a, s in forms_of(page) if a.endswith("/1/envoyer/")]
    assert [owner_client.post(address, sent).status_code for _ in range(2)] == [302, 302]


def test_another_file_is_another_sending(owner_client):
    address, sent = form_with(owner_client.get("/atelier/catalogue/fournisseurs/pei/"), "listed_on")
    jobs = [
        owner_client.post(address, sent | {"file": upload(text)}).url for text in ("a", "a", "b")
    ]
    assert jobs[0] == jobs[1] != jobs[2]


def test_going_back_to_an_earlier_button_means_it_anew(owner_client):
    pause = form_with(owner_client.get("/atelier/tableau/"), "paused")
    owner_client.post(*pause)
    [resume] = [
        (a, s) for _, a, s in forms_of(owner_client.get("/atelier/")) if a.endswith("/pause/")
    ]
    owner_client.post(*resume)
    owner_client.post(*pause)
    assert config().sending.paused


@pytest.mark.parametrize("since", ["time", "signing out", "demotion", "another browser"])
def test_a_secret_is_not_shown_again_after(owner_client, owner, time_machine, since):
    time_machine.move_to(timezone.now())
    address, sent = form_with(owner_client.get(f"{S}/programmes/"), "name")
    secret = secret_on(owner_client.post(address, sent | TOKEN))
    {
        "time": lambda: time_machine.shift(receipts.ANSWER_LIFETIME + timedelta(minutes=1)),
        "signing out": lambda: owner_client.post("/atelier/deconnexion/"),
        "demotion": lambda: type(owner).objects.update(role=Role.STAFF),
        "another browser": lambda: owner_client.cookies.pop("sessionid"),
    }[since]()
    assert secret not in owner_client.post(address, sent | TOKEN, follow=True).text
    assert Token.objects.count() == 1


def test_the_second_sending_waits_for_the_first(monkeypatch):
    first, second = (receipts.Receipt("form", "browser") for _ in range(2))
    first.claim()
    monkeypatch.setattr(receipts.time, "sleep", lambda _: first.keep({"text": "a"}, False))
    assert second.claim().answer == {"text": "a"}
