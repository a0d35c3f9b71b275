"""What was agreed is never repriced, dropped or hidden."""

from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

import pytest
import time_machine
from django.utils import timezone

from quoting.answering import consent
from quoting.desk import decisions, drafting, repairs, replies
from quoting.evaluation import replaying
from quoting.quotes import export, orders, purchasing, revisions, withdrawal
from quoting.quotes.models import Consent
from quoting.workshop.errors import Refused
from tests.support.pages import config
from tests.support.quotes import accept, answer_to, free, job, part, pdf_pages, revise, write

CHAIN = job("chaine"), part("metro:CH-9")
TRUING = job("devoilage", 1)
DEARER = {"hourly_rate": 60, "markup_percent": 80}


@pytest.fixture
def ordered(quoted):
    """A chain at 33,15 €, to be started at once."""
    enquiry = quoted(email="zoe@example.org")
    accept(enquiry, starts_early=True)
    return enquiry


def exported():
    [order] = export.records(None, None)
    return str(order["gross"]), [line["item"] for line in order["lines"]]


def page_of(enquiry, client):
    return client.get(f"/demande/{enquiry.token}/", headers={"Accept-Language": "en"}).text


def withdraw(enquiry):
    consent.withdraw(enquiry, orders.in_force(enquiry).pk, "Zoé")


def test_a_discount_is_on_the_agreed_prices_and_applies_at_once(ordered, owner, configure):
    configure(workshop=DEARER)
    revise(ordered, owner, job("chaine", discount=10), part("metro:CH-9", discount=10))
    assert ordered.state == "accepted"
    assert "29,84" in ordered.letters.get(kind="reduced").text
    repairs.mark_collected(ordered, owner)
    assert exported() == ("29.84", ["chaine", "metro:CH-9"])
    assert all(each.is_the_same for each in replaying.replay())


def test_an_agreed_discount_is_not_taken_back(ordered, owner):
    revise(ordered, owner, job("chaine", discount=50), part("metro:CH-9"))
    assert write(ordered, owner, *CHAIN).lines.first().discount_percent == 50


def test_a_supplement_says_what_is_agreed_what_is_added_and_why(ordered, owner, configure, client):
    configure(workshop=DEARER)
    draft = write(ordered, owner, *CHAIN, job("revision", 1))
    why = "Les freins sont à bout."
    decisions.release_quote(ordered, draft.revision, owner, explanation=why, photos=[b"jpeg"])
    quote = revisions.current(ordered)
    pdf = pdf_pages(client.get(f"/demande/{ordered.token}/devis/2.pdf").content)[0]
    for text in (page_of(ordered, client), ordered.letters.last().text, pdf):
        assert all(fact in text for fact in ("Déjà convenu", "33,15", "En plus", "64,01", why))
    photo = f"/demande/{ordered.token}/photos/{quote.explanation.photos.get().pk}.jpg"
    assert photo in page_of(ordered, client)
    assert client.get(photo).content == b"jpeg"


def test_more_of_an_agreed_line_is_a_supplement_at_todays_price(ordered, owner, configure):
    configure(workshop=DEARER)
    quote = revise(ordered, owner, job("chaine", quantity=2), part("metro:CH-9"))
    lines = [(line.item, line.group, str(line.amount)) for line in quote.lines.all()]
    assert lines == [("chaine", 0, "12.00"), ("metro:CH-9", 0, "18.55"), ("chaine", 1, "15.00")]


def test_two_agreed_lines_of_one_job_each_keep_their_own_figures(quoted, owner):
    enquiry = quoted()
    revise(enquiry, owner, job("devoilage", discount=100), job("devoilage", 1, quantity=2))
    accept(enquiry)
    repairs.mark_ready(enquiry, owner)
    offered, paid = drafting.starting_point(enquiry, config()).choices
    quote = revise(enquiry, owner, replace(paid, quantity=Decimal(3)), offered)
    lines = [(line.quantity, line.amount, bool(line.agreed_id)) for line in quote.lines.all()]
    assert lines == [(2, 40, True), (1, 20, False), (1, 0, True)]


def test_after_a_declined_supplement_the_editor_starts_from_the_order(ordered, owner):
    consent.decline(ordered, revise(ordered, owner, TRUING).revision)
    choices = drafting.starting_point(ordered, config()).choices
    assert [each.item for each in choices] == ["chaine", "metro:CH-9"]


def test_a_discount_undoes_no_withdrawal(quoted, owner, client):
    enquiry = quoted()
    revise(enquiry, owner, TRUING)
    accept(enquiry, consent=Consent.COUNTER)
    revise(enquiry, owner, TRUING, *CHAIN)
    accept(enquiry, starts_early=True)
    repairs.mark_ready(enquiry, owner)
    withdraw(enquiry)
    revise(enquiry, owner, job("devoilage", 1, discount=10), *CHAIN)
    assert orders.parts_to_return(orders.in_force(enquiry))
    assert "you withdraw from your order of €33.15" in page_of(enquiry, client)


def test_agreed_work_cannot_be_unticked(ordered, owner):
    repairs.mark_ready(ordered, owner)
    revise(ordered, owner, *CHAIN, TRUING)
    with pytest.raises(Refused, match="at least one"):
        accept(ordered, [])
    accept(ordered, [1])
    assert exported()[1] == ["chaine", "metro:CH-9", "devoilage"]


def test_a_supplement_to_finished_work_does_not_say_that_nobody_has_looked(ordered, owner):
    repairs.mark_ready(ordered, owner)
    assert not revise(ordered, owner, *CHAIN, TRUING).document["unseen"]


def test_staff_cannot_drop_finished_work_either(ordered, owner):
    repairs.mark_ready(ordered, owner)
    assert {line.item for line in write(ordered, owner, TRUING).lines.all()} > {"chaine"}


def test_a_removal_is_named_and_lapses_once_the_work_is_finished(ordered, owner):
    quote = revise(ordered, owner, job("chaine"), part("metro:CH-9-INOX"))
    assert "Chaîne 9 vitesses" in quote.document["supplement"]["removed"]
    repairs.mark_ready(ordered, owner)
    with pytest.raises(Refused, match="order has changed"):
        accept(ordered)


def test_a_draft_from_before_the_yes_is_read_again_at_the_agreed_prices(quoted, owner, configure):
    enquiry = quoted()
    configure(workshop=DEARER)
    write(enquiry, owner, *CHAIN, TRUING)
    accept(enquiry)
    assert decisions.release_quote(enquiry, 2, owner) is decisions.Release.REPRICED
    assert revisions.pending(enquiry).lines.first().amount == 12


def test_an_order_keeps_its_vat(ordered, owner, configure):
    configure(workshop={"price_basis": "gross"})
    with pytest.raises(Refused, match="VAT settings"):
        write(ordered, owner, *CHAIN, TRUING)
    revise(ordered, owner, job("chaine", discount=10), part("metro:CH-9", discount=10))
    assert exported()[0] == "29.84"
    assert all(each.is_the_same for each in replaying.replay())


def test_collection_waits_for_an_open_revision_to_be_settled(ordered, owner):
    write(ordered, owner, *CHAIN, TRUING)
    with pytest.raises(Refused, match="Send it or drop it"):
        repairs.mark_collected(ordered, owner)
    decisions.release_quote(ordered, 2, owner)
    with pytest.raises(Refused, match="awaits the customer's answer"):
        repairs.mark_collected(ordered, owner)
    late = answer_to(revisions.current(ordered))
    repairs.record_refusal(ordered, 2, owner)
    repairs.mark_collected(ordered, owner)
    with pytest.raises(Refused, match="replaced"):
        consent.accept(ordered, late)


def test_finished_work_is_owed_after_a_withdrawal_and_parts_until_they_are_back(
    ordered, owner, owner_client
):
    repairs.mark_collected(ordered, owner)
    withdraw(ordered)
    assert exported() == ("33.15", ["chaine", "metro:CH-9"])
    assert "Vous devez encore" in ordered.letters.get(kind="withdrawn").text
    address = f"/atelier/demandes/{ordered.pk}/"
    assert (
        "They still owe €33.15" in owner_client.get(address, headers={"Accept-Language": "en"}).text
    )
    owner_client.post(f"{address}commande/{ordered.orders.get().pk}/retour/")
    assert exported() == ("13.02", ["chaine"])


@pytest.mark.parametrize(("days", "owed"), [(1, ["metro:CH-9"]), (20, ["chaine", "metro:CH-9"])])
def test_labour_that_should_have_waited_is_not_owed(quoted, owner, days, owed):
    accept(enquiry := quoted())
    with time_machine.travel(timezone.now() + timedelta(days=days)):
        repairs.mark_ready(enquiry, owner)
        withdraw(enquiry)
    assert exported()[1] == owed


def test_each_yes_keeps_its_own_right_to_withdraw(quoted, owner):
    counter, online = quoted(), quoted()
    accept(counter, consent=Consent.COUNTER)
    accept(online)
    for enquiry, how in ((counter, Consent.ONLINE), (online, Consent.COUNTER)):
        revise(enquiry, owner, *CHAIN, TRUING)
        accept(enquiry, consent=how)
        withdraw(enquiry)
        assert not withdrawal.right_to_withdraw(orders.in_force(enquiry), config()).is_open
    left = [[line["item"] for line in each["lines"]] for each in export.records(None, None)]
    assert left == [["chaine", "metro:CH-9"], ["devoilage"]]


def test_a_cancelled_order_is_said_to_be(ordered, owner, client):
    replies.decline_work(ordered, "Le cadre est fendu.", owner)
    assert "a annulé votre commande" in ordered.letters.get(kind="declined").text
    assert "Your order has been cancelled" in page_of(ordered, client)
    assert not list(export.records(None, None))


def test_a_part_is_bought_once_through_a_withdrawal_and_a_new_yes(ordered, owner):
    purchasing.mark_ordered([purchasing.needs()["metro"][0].lines[0].pk], owner.actor)
    withdraw(ordered)
    revise(ordered, owner, *drafting.starting_point(ordered, config()).choices)
    accept(ordered)
    assert not purchasing.needs()


@pytest.mark.parametrize(
    "again",
    [free("Jante", 20), free("Jante", 20, cost=1), free("Roue", 20), free("Roue", 20, cost=1)],
)
def test_a_free_lines_cost_cannot_be_made_to_vanish(quoted, mechanic, again):
    enquiry = quoted()
    write(enquiry, mechanic, free("Jante", 20, cost=50))
    write(enquiry, mechanic, TRUING)
    with pytest.raises(Refused, match="Only an owner"):
        revise(enquiry, mechanic, again)


@pytest.mark.parametrize("then", [free("Jante", 60, cost=50), TRUING])
def test_staff_may_raise_its_price_or_remove_it(quoted, mechanic, then):
    enquiry = quoted()
    write(enquiry, mechanic, free("Jante", 20, cost=50))
    assert revise(enquiry, mechanic, then).revision == 3


def test_a_loss_that_the_owner_allowed_blocks_no_supplement(quoted, owner, mechanic):
    enquiry, rim = quoted(), free("Jante", 20, cost=50)
    decisions.release_quote(enquiry, write(enquiry, owner, rim).revision, owner, "geste")
    accept(enquiry)
    assert revise(enquiry, mechanic, rim, TRUING).revision == 3


def test_an_owner_can_correct_that_cost(quoted, owner):
    enquiry = quoted()
    write(enquiry, owner, free("Jante", 20, cost=50))
    assert revise(enquiry, owner, free("Jante", 20, cost=5)).lines.get().landed_cost == Decimal(5)


def test_a_consent_cannot_come_before_its_devis_was_sent(ask, owner):
    enquiry, drafted_at = ask("Une révision complète"), timezone.now()
    with time_machine.travel(drafted_at + timedelta(hours=2)):
        decisions.release_quote(enquiry, 1, owner)
        with pytest.raises(Refused, match="before what it answers"):
            accept(enquiry, consent=Consent.PHONE, at=drafted_at + timedelta(hours=1))


def test_a_devis_that_is_no_longer_offered_says_so(quoted, owner, client):
    enquiry = quoted()
    second = revise(enquiry, owner, TRUING)
    replies.decline_work(enquiry, "Non.", owner)
    one, two = (client.get(f"/demande/{enquiry.token}/devis/{n}.pdf").content for n in (1, 2))
    assert f"REMPLACÉ PAR LE DEVIS {second.number}" in pdf_pages(one)[0]
    assert "A ÉTÉ ANNULÉ" in pdf_pages(two)[0]
