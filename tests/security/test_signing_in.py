import re
import time
from datetime import timedelta

import pyotp
import pytest
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from quoting.audit.models import Entry
from quoting.workshop import team
from tests.conftest import signed_in_as

PASSWORD = "trois petits rayons"
LOGIN, CODE, ACCOUNT = "/atelier/connexion/", "/atelier/connexion/code/", "/atelier/compte/"


@pytest.fixture(autouse=True)
def people(demo, owner, mechanic, time_machine):
    time_machine.move_to(timezone.now(), tick=False)
    for member in (owner, mechanic):
        team.set_password(member, PASSWORD)


class Phone:
    """Switches two-step sign-in on through the page."""

    def __init__(self, member):
        self.browser = signed_in_as(member)
        self.page = self.browser.get(ACCOUNT).text
        self.secret = re.search(r"<pre>(.*?)</pre>", self.page)[1].replace(" ", "")

    def code(self, seconds_ahead=0):
        return pyotp.TOTP(self.secret).at(time.time() + seconds_ahead)

    def confirm(self, **changes):
        return self.browser.post(ACCOUNT, {"code": self.code(), "password": PASSWORD} | changes)


@pytest.fixture
def phone(mechanic, time_machine):
    phone = Phone(mechanic)
    phone.recovery = phone.confirm().context["codes"]
    mechanic.refresh_from_db()
    time_machine.shift(timedelta(minutes=1))
    return phone


def give_password(member, password=PASSWORD, browser=None, **request):
    browser = browser or Client()
    browser.last = browser.post(LOGIN, {"username": member.email, "password": password}, **request)
    return browser


def is_in(browser):
    return browser.get("/atelier/").status_code == 200


def gets_in(member, code):
    browser = give_password(member)
    browser.post(CODE, {"code": code})
    return is_in(browser)


def guess(member, times=10, **request):
    for _ in range(times):
        give_password(member, "guess", **request)


def reset_password(member, browser):
    link = "/atelier/mot-de-passe/{}/{}/".format(*team.reset_link_arguments(member, "operator"))
    typed = dict.fromkeys(("new_password1", "new_password2"), PASSWORD)
    assert browser.post(browser.get(link).url, typed).url == LOGIN


def test_guessing_locks_out_its_network_alone_and_not_for_longer(owner, time_machine):
    guess(owner, REMOTE_ADDR="2001:db8::1")
    assert is_in(give_password(owner, REMOTE_ADDR="192.0.2.1"))
    time_machine.shift(timedelta(minutes=14))
    assert give_password(owner, REMOTE_ADDR="2001:db8::2").last.status_code == 429
    time_machine.shift(timedelta(minutes=2))
    assert is_in(give_password(owner, REMOTE_ADDR="2001:db8::2"))


def test_a_stranger_at_the_same_address_cannot_lock_out_a_known_browser(owner, mechanic):
    known = give_password(owner)
    known.post("/atelier/deconnexion/")
    guess(owner)
    assert give_password(mechanic, browser=known).last.status_code == 429
    assert is_in(give_password(owner, browser=known))
    owner.refresh_from_db()
    reset_password(owner, new := Client())
    assert is_in(give_password(owner, browser=new))


def test_a_known_browser_has_no_more_guesses(owner):
    guess(owner, browser=(known := give_password(owner)))
    assert give_password(owner, browser=known).last.status_code == 429


def test_it_is_on_only_once_confirmed_and_then_ends_other_sessions(mechanic):
    phone, elsewhere = Phone(mechanic), signed_in_as(mechanic)
    assert "<svg" in phone.page
    assert list(phone.confirm(code="12345").context["form"].errors) == ["code"]
    assert list(phone.confirm(password="guess").context["form"].errors) == ["password"]
    assert is_in(give_password(mechanic))
    sessions = [each.get_decoded() for each in Session.objects.all()]
    recovery = phone.confirm().context["codes"]
    assert is_in(phone.browser)
    assert not is_in(elsewhere)
    assert not gets_in(mechanic, phone.code())
    mechanic.refresh_from_db()
    kept = f"{vars(mechanic)}{sessions}{phone.browser.get(ACCOUNT).text}".replace(" ", "")
    assert not any(each in kept for each in (phone.secret, recovery[0].replace("-", "")))


def test_the_password_alone_opens_nothing(phone, mechanic):
    browser = give_password(mechanic, QUERY_STRING="next=/atelier/compte/")
    assert browser.last.url == CODE
    assert not is_in(browser)
    assert browser.get(ACCOUNT).url.startswith(LOGIN)
    assert Client().post(CODE, {"code": phone.code()}).url == LOGIN
    assert browser.post(CODE, {"code": phone.code()}).url == ACCOUNT
    assert is_in(browser)


def test_each_code_works_once(phone, mechanic):
    assert not gets_in(mechanic, phone.code(seconds_ahead=90))
    for code in (phone.code(), phone.recovery[0].upper()):
        assert gets_in(mechanic, code)
        assert not gets_in(mechanic, code)
    assert not gets_in(mechanic, phone.code(seconds_ahead=-30))
    assert Entry.objects.filter(kind="account.recovery_code_used").count() == 1


def test_wrong_codes_bring_a_pause_that_grows(phone, mechanic, time_machine):
    assert not any(gets_in(mechanic, "é12345") for _ in range(5))
    assert not gets_in(mechanic, phone.code())
    time_machine.shift(timedelta(seconds=61))
    gets_in(mechanic, "12345")
    time_machine.shift(timedelta(seconds=61))
    assert not gets_in(mechanic, phone.code())
    time_machine.shift(timedelta(seconds=61))
    assert gets_in(mechanic, phone.code())


@pytest.mark.parametrize("change", ["time", "password", "access"])
def test_the_first_step_lapses(phone, mechanic, owner, time_machine, change):
    browser = give_password(mechanic)
    {
        "time": lambda: time_machine.shift(timedelta(minutes=11)),
        "password": lambda: team.set_password(mechanic, "un tout autre secret"),
        "access": lambda: team.set_access(mechanic, None, owner),
    }[change]()
    assert browser.post(CODE, {"code": phone.code()}).url == LOGIN


def test_neither_a_new_password_nor_an_invitation_is_a_way_round(phone, mechanic, owner_client):
    reset_password(mechanic, browser := Client())
    assert not is_in(browser)
    assert not is_in(give_password(mechanic, browser=browser))
    invited = owner_client.post(
        "/atelier/reglages/equipe/", {"email": mechanic.email, "role": "staff"}
    )
    assert invited.context["form"].errors


def test_switching_it_off_takes_the_password_and_a_code(phone, mechanic):
    phone.confirm(code="12345")
    phone.confirm(password="guess")
    assert not is_in(give_password(mechanic))
    phone.confirm()
    assert is_in(give_password(mechanic))
    assert is_in(phone.browser)


def test_an_owner_switches_it_off_for_a_colleague_and_the_operator_for_anyone(
    phone, mechanic, owner
):
    (owners := Phone(owner)).confirm()
    for member in (mechanic, owner):
        owners.browser.post(f"/atelier/reglages/equipe/{member.pk}/deux-etapes/")
    assert not is_in(phone.browser)  # it may be on the phone that was lost
    assert is_in(give_password(mechanic))
    assert not is_in(give_password(owner))
    call_command("twostepoff", owner.email.upper())
    assert is_in(give_password(owner))
    actors = Entry.objects.filter(kind="account.two_step_off").values_list("actor", flat=True)
    assert set(actors) == {owner.actor, "operator"}
    with pytest.raises(CommandError, match="pas activée"):
        call_command("twostepoff", owner.email)
