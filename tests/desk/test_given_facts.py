"""Whatever was given for a refused part can be corrected from the desk."""

from decimal import Decimal

import pytest

from quoting.desk import claims, decisions
from quoting.evaluation import replaying
from quoting.memory.models import JournalEntry
from quoting.workshop import editing
from tests.desk.test_refusals import BATTERY, asked_for, settle
from tests.support.pages import as_shown, config, price
from tests.support.quotes import RACK
from tests.support.scripts import RUSTY_CHAIN

SEAT, LOCK = "Je voudrais un siège enfant", "Je voudrais un antivol"


def opened(client, enquiry):
    """The address that the request's page links to, and what its form would send."""
    [(given, _)] = client.get(f"/atelier/demandes/{enquiry.pk}/").context["given_facts"]
    url = f"/atelier/demandes/{enquiry.pk}/manque/corriger/?item={given.part.item}"
    page = client.get(url).context
    seen = {"seen": page["enquiry"].changes, "version": page["version"].number}
    return url, as_shown(page["form"]) | seen


def correct(client, enquiry, **typed):
    """Returns the form's errors."""
    url, shown = opened(client, enquiry)
    answer = client.post(url, shown | typed)
    enquiry.refresh_from_db()
    return {} if answer.status_code == 302 else answer.context["form"].errors


def drafted(enquiry):
    return enquiry.quotes.get(status="draft").lines.last()


@pytest.mark.parametrize("keep", [True, False])
def test_a_mistyped_code_is_corrected_and_the_request_goes_on(
    ask, work, mechanic, staff_client, keep
):
    settle(enquiry := ask(SEAT), mechanic, keep, customs_code="78149990")
    assert not correct(staff_client, enquiry, customs_code="8714 99 90")
    assert drafted(work(enquiry)).derivation["customs_code"] == "87149990"
    assert (price("metro:SIE-AR") != "no_customs_code") == keep


@pytest.mark.parametrize("keep", [True, False])
@pytest.mark.parametrize(
    ("text", "name", "wrong", "right"),
    [
        (RACK, "weight_kg", "8.5", "0.85"),
        (RUSTY_CHAIN, "freight_percent", "100", "10"),
        (LOCK, "levy_percent", "81", "0"),
        (RACK, "landed_cost", "200", "20"),
    ],
)
def test_a_correction_prices_as_the_right_figure_would_have(
    ask, work, owner, owner_client, keep, text, name, wrong, right
):
    if name == "freight_percent":
        unknown = {"freight_percent": None, "freight_per_kg": None}
        editing.change(owner.actor, lambda document: document["supplier"][0].update(unknown))
    settle(witness := ask(text), owner, False, **{name: right})
    expected = drafted(work(witness)).unit_price
    settle(enquiry := ask(text), owner, keep, **{name: wrong})
    assert drafted(work(enquiry)).unit_price > expected
    assert not correct(owner_client, enquiry, **{name: right})
    assert drafted(enquiry).unit_price == expected
    assert all(each.is_the_same for each in replaying.replay())
    assert not JournalEntry.objects.filter(enquiry=enquiry).exists()


def test_a_fact_taken_back_is_asked_again(ask, work, mechanic, staff_client):
    settle(enquiry := ask(RACK), mechanic, weight_kg="8.5")
    correct(staff_client, work(enquiry), weight_kg="")
    assert asked_for(enquiry) == {"metro:PORTE-B": ["weight_kg"]}
    assert not enquiry.quotes.filter(status="draft").exists()


@pytest.mark.parametrize(
    ("code", "keep"), [("87116090", True), ("94018000", True), ("94018000", False)]
)
def test_a_rate_does_not_follow_the_part_to_another_code(
    ask, work, owner, owner_client, code, keep
):
    rules = config().territory.levy
    settle(enquiry := ask(SEAT), owner, customs_code=code)
    asked_for(enquiry)
    settle(enquiry, owner, keep, levy_percent="2")
    assert correct(owner_client, work(enquiry), customs_code="94017100", levy_percent="3")
    assert not correct(owner_client, enquiry, customs_code="94017100")
    assert asked_for(enquiry) == {"metro:SIE-AR": ["levy_percent"]}
    assert config().territory.levy == rules


def test_nor_does_one_given_on_another_request(ask, work, mechanic, staff_client):
    first, second = ask(SEAT), ask(SEAT)
    settle(first, mechanic, customs_code="94018000")
    asked_for(second)
    settle(second, mechanic, levy_percent="2")
    work(second)
    correct(staff_client, first, customs_code="94017100")
    second.refresh_from_db()
    assert decisions.release_quote(second, 1, mechanic) is decisions.Release.UNPRICEABLE


def test_staff_get_no_way_round_the_owner(ask, work, owner, mechanic, staff_client):
    settle(battery := ask(BATTERY), owner, freight_percent="10")
    correct(staff_client, work(battery), freight_percent="0")
    assert price("vae:BAT-500") == "460.56"
    settle(rack := ask(RACK), mechanic, landed_cost="20")
    assert correct(staff_client, work(rack), landed_cost="2")


def test_a_sent_quote_keeps_its_price(ask, work, mechanic, staff_client):
    settle(enquiry := ask(RACK), mechanic, weight_kg="8.5")
    decisions.release_quote(work(enquiry), 1, mechanic)
    sent = enquiry.quotes.get().gross
    correct(staff_client, enquiry, weight_kg="850 g")
    assert price("metro:PORTE-B") == "31.57"
    assert enquiry.quotes.get().gross == sent


def test_an_old_page_or_a_colleagues_request_changes_nothing(
    ask, work, owner, owner_client, staff_client
):
    first, second = ask(RACK), ask(RACK)
    settle(first, owner, weight_kg="8.5")
    url, shown = opened(staff_client, work(second))
    correct(owner_client, work(first), weight_kg="0,85")
    assert 'value="9"' in staff_client.post(url, shown | {"weight_kg": "9"}).text
    url, shown = opened(staff_client, second)
    claims.claim(second, owner)
    assert "Camille" in staff_client.post(url, shown | {"weight_kg": "9"}).text
    assert config().part_notes["metro:PORTE-B"].weight_kg == Decimal("0.85")
