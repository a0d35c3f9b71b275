"""Nothing that a person held, or gave out, outlasts their access."""

from importlib import import_module

import pytest
from django.apps import apps
from django.test import Client

from quoting.workshop import invitations, team, tokens, two_step
from quoting.workshop.errors import Refused
from quoting.workshop.models import Invitation, Role, Scope, Token, User
from tests.conftest import signed_in_as
from tests.security.test_signing_in import PASSWORD, Phone, is_in
from tests.support.pages import forms_of

pytestmark = pytest.mark.usefixtures("demo")
TEAM, TOKENS = "/atelier/reglages/equipe/", "/atelier/reglages/programmes/"
each_withdrawal = pytest.mark.parametrize("role", ["", "staff"], ids=["closed", "demoted"])


@pytest.fixture
def partner(db):
    return User.objects.create(email="b@example.org", name="Bo", role=Role.OWNER)


def link_from(maker, **typed):
    return signed_in_as(maker).post(TEAM, typed).context["link"]


def works(link):
    page = Client().get(link, follow=True)
    return page.status_code == 200 and page.context.get("validlink", True)


def set_access(owner_client, member, role):
    owner_client.post(f"{TEAM}{member.pk}/acces/", {"role": role})


@each_withdrawal
@pytest.mark.parametrize(
    "typed", [{"reset": "owner@example.org"}, {"email": "c@example.org", "role": "owner"}]
)
def test_their_links_end_for_good(owner_client, partner, role, typed):
    link = link_from(partner, **typed)
    assert works(link)
    set_access(owner_client, partner, role)
    set_access(owner_client, partner, "owner")
    assert not works(link)


@each_withdrawal
@pytest.mark.parametrize("address", ["/api/v1/orders", "/metrics", "/mcp"])
def test_their_tokens_end_for_good(owner_client, partner, role, address):
    secret = tokens.create("site", list(Scope), partner.actor)
    set_access(owner_client, partner, role)
    set_access(owner_client, partner, "owner")
    send = Client().post if address == "/mcp" else Client().get
    assert send(address, headers={"Authorization": f"Bearer {secret}"}).status_code == 401


def test_what_others_made_is_untouched(owner_client, owner, partner, mechanic):
    link, secret = link_from(owner, reset=mechanic.email), tokens.create("a", [], owner.actor)
    set_access(owner_client, partner, "")
    assert works(link)
    assert tokens.find(secret)


def test_the_team_page_names_the_tokens_that_would_end(owner_client, partner):
    tokens.create("Notre site", [], partner.actor)
    assert "Notre site" in owner_client.get(TEAM).text


def test_a_request_under_way_makes_nothing_once_access_has_ended(owner_client, partner):
    set_access(owner_client, partner, "")
    with pytest.raises(Refused):
        tokens.create("a", [], partner.actor)


def test_reopening_an_account_revives_no_session_and_no_link(owner_client, owner, mechanic):
    browser, link = signed_in_as(mechanic), link_from(owner, reset=mechanic.email)
    set_access(owner_client, mechanic, "")
    set_access(owner_client, mechanic, "staff")
    assert not is_in(browser)
    assert not works(link)


def test_an_old_page_reopens_no_account(owner_client, mechanic):
    [(address, sent)] = [
        (a, s) for _, a, s in forms_of(owner_client.get(TEAM)) if s.get("role") == ["owner"]
    ]
    set_access(owner_client, mechanic, "")
    owner_client.post(address, sent)
    assert User.objects.get(pk=mechanic.pk).access == "none"


def test_only_the_newest_password_link_works(owner, mechanic):
    links = [link_from(owner, reset=mechanic.email) for _ in range(2)]
    assert [works(link) for link in links] == [False, True]


def test_a_new_password_ends_the_links_made_with_the_old_one(owner, partner):
    link = link_from(partner, reset=owner.email)
    team.set_password(partner, PASSWORD)
    assert not works(link)


def test_switching_two_steps_off_revives_no_earlier_session(mechanic):
    team.set_password(mechanic, PASSWORD)
    earlier = signed_in_as(mechanic)
    assert Phone(mechanic).confirm().context["codes"]
    two_step.switch_off(mechanic, "operator")
    assert not is_in(earlier)


def test_an_upgrade_ends_what_former_owners_left(owner, partner):
    for maker in (owner, partner):
        tokens.create(maker.name, [], maker.actor)
        invitations.invite(f"{maker.name}@example.com", Role.OWNER, maker.actor)
    for model in (Token, Invitation):
        model.objects.update(made_by="")
    User.objects.filter(pk=partner.pk).update(is_active=False)
    import_module("quoting.workshop.migrations.0006_makers").find_makers(apps, None)
    assert Token.objects.get(is_revoked=False).made_by == owner.actor
    assert Invitation.objects.get().made_by == owner.actor
