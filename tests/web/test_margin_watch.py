from datetime import timedelta
from decimal import Decimal

import pytest

from quoting.desk import decisions
from quoting.margins import invoice_file, watch
from quoting.margins.models import Delivery
from quoting.quotes.models import Quote
from quoting.workshop import editing, history, versions
from quoting.workshop.errors import Refused
from tests.catalogue.test_misleading_files import workbook
from tests.support.pages import alarms, config, confirm, price, save, upload
from tests.support.scripts import RUSTY_CHAIN

pytestmark = pytest.mark.usefixtures("demo")
MARGINS = "/atelier/marges/"


@pytest.fixture
def sell(ask, owner):
    def sell(message, days_ago=0):
        enquiry = ask(message)
        decisions.release_quote(enquiry, 1, owner)
        enquiry.quotes.update(issued_on=config().today() - timedelta(days=days_ago))
        return enquiry.quotes.get()

    return sell


def deliver(owner_client, days_ago=0, **amounts):
    day = config().today() - timedelta(days=days_ago)
    return owner_client.post(
        MARGINS, {"supplier": "metro", "received_on": day, **amounts}, follow=True
    )


def test_the_reunion_story(owner_client, configure, sell):
    """Freight is wrongly set to 0. It really adds 40% to the goods, and the mark-up is 20%."""
    free = {"key": "metro", "name": "Grossiste", "ships_from": "FR", "freight_percent": 0}
    local = {"key": "pei", "name": "Péi", "ships_from": "RE"}
    configure(workshop={"markup_percent": 20}, supplier=[free, local])
    chain, cassette = sell(RUSTY_CHAIN, 70), sell("Cassette 11 vitesses", 30)
    sell("Poser une béquille", 10)
    assert not [
        need for need in owner_client.get("/atelier/tableau/").context["needs"] if need.is_urgent
    ]

    page = deliver(owner_client, goods="1000", freight="400", levies="91")
    # The chain was quoted 9.28 × 1.065 × 1.2 = 11.86, and costs 9.28 × 1.4 × 1.065 = 13.83648.
    # The cassette was quoted 48.57, and costs 56.658.
    assessment = page.context["assessment"]
    lost = {quote.number: losses[0].lost for quote, losses in assessment.losses.items()}
    assert lost == {chain.number: Decimal("1.98"), cassette.number: Decimal("8.09")}
    assert assessment.delivery.predicted_cost == Decimal("1065.00")
    assert "10,07" in page.text
    assert "10,07" in owner_client.get("/atelier/tableau/").text

    assert page.context["suggested"] == {"freight_percent": 40, "freight_per_kg": 0}
    confirm(
        owner_client,
        owner_client.post(f"{MARGINS}{assessment.delivery.pk}/decider/", {"correct": "yes"}),
    )
    assert price("metro:CH-9") == "16.61"
    assert not watch.alarms()
    assert Quote.objects.get(pk=chain.pk).gross == chain.gross

    confirm(owner_client, owner_client.post("/atelier/reglages/historique/3/annuler/"))
    assert [alarm.lost for alarm in watch.alarms()] == [Decimal("10.07")]
    sell(RUSTY_CHAIN)
    assert [alarm.lost for alarm in watch.alarms()] == [Decimal("12.05")]


def decide(owner_client, page, **choice):
    answer = owner_client.post(f"{MARGINS}{page.context['delivery'].pk}/decider/", choice)
    return confirm(owner_client, answer) if answer.status_code == 200 else answer


def set_rates(percent):
    def edit(document):
        for rule in editing.items(document, "levy"):
            rule.update({"rates": {"OM": percent}} if "rates" in rule else {})

    return editing.change("operator", edit).number


def shortfalls():
    return [tuple(f"{each:.2f}" for each in alarm.shortfall) for alarm in watch.alarms()]


OVERTAXED = {"goods": "500", "freight": "131", "levies": "189,30", "weight_kg": "16,92"}


def test_each_cause_needs_its_own_fix(owner_client, sell):
    sell(RUSTY_CHAIN)
    page = deliver(owner_client, **OVERTAXED)
    assert shortfalls() == [("1.09", "148.28")]
    assert "/atelier/reglages/territoire/?code=73151110" in page.text
    decide(owner_client, page, correct="yes")
    assert shortfalls() == [("0.00", "148.28")]
    assert "148,28" in owner_client.get("/atelier/tableau/").text
    fix = set_rates(30)
    assert not watch.alarms()
    history.undo(fix, "operator")
    assert shortfalls() == [("0.00", "148.28")]


def test_a_corrected_customs_code_is_a_fix_too(owner_client, sell):
    sell(RUSTY_CHAIN)
    deliver(owner_client, **OVERTAXED)
    rule = {"customs_code": "9999", "rates": {"OM": 30}}
    editing.change("operator", lambda document: editing.items(document, "levy").append(rule))
    assert watch.alarms()
    editing.change(
        "operator", lambda d: editing.item(d, "part", "metro:CH-9").update(customs_code="999900")
    )
    assert not watch.alarms()


def test_a_cause_too_small_to_raise_the_alarm_still_keeps_it_on(owner_client):
    page = deliver(owner_client, goods="10000", freight="2000", levies="1000", weight_kg="200")
    decide(owner_client, page, correct="yes")
    assert shortfalls() == [("0.00", "220.00")]


def test_more_freight_does_not_make_up_for_a_wrong_rate(owner_client):
    deliver(owner_client, **OVERTAXED)
    editing.change("operator", lambda document: document["supplier"][0].update(freight_percent=50))
    assert watch.alarms()


@pytest.mark.parametrize("choice", [{"correct": "yes"}, {}])
def test_a_settled_delivery_looks_settled(owner_client, sell, choice):
    sell(RUSTY_CHAIN)
    page = deliver(owner_client, goods="100", freight="300", levies="26", weight_kg="2")
    assert "notice bad" in page.text
    decide(owner_client, page, **choice)
    assert not alarms(owner_client.get(page.request["PATH_INFO"]))
    assert "badge bad" not in owner_client.get(MARGINS).text


def test_dismissing_the_rest_does_not_hide_an_undone_fix(owner_client):
    page = deliver(owner_client, **OVERTAXED | {"freight": "300"})
    decide(owner_client, page, correct="yes")
    decide(owner_client, page)
    assert not watch.alarms()
    history.undo(versions.current().number, "operator")
    assert watch.alarms()


def test_freight_that_goes_down_again_reopens_nothing(owner_client):
    for days_ago, freight, levies in ((30, "400", "91"), (0, "200", "78")):
        page = deliver(
            owner_client, days_ago, goods="1000", freight=freight, levies=levies, weight_kg="20"
        )
        decide(owner_client, page, correct="yes")
    assert config().suppliers["metro"].freight_per_kg == 8
    assert not watch.alarms()


def test_a_delivery_kept_without_its_basket_is_judged_too(owner_client):
    deliver(owner_client, **OVERTAXED)
    Delivery.objects.update(basket={})
    assert watch.alarms()
    set_rates(30)
    assert not watch.alarms()


def test_a_small_parcel_on_the_same_day_invents_no_loss(owner_client, sell):
    sell(RUSTY_CHAIN, 30)
    deliver(owner_client, goods="1000", freight="170", levies="76,05", weight_kg="20")
    deliver(owner_client, goods="15", freight="25", levies="2,60", weight_kg="0,2")
    assert [alarm.lost for alarm in watch.alarms()] == [0]


def test_freight_by_weight_is_never_judged_without_the_weight(owner_client):
    assert "poids" in deliver(owner_client, goods="1000", freight="220", levies="79").text
    assert not Delivery.objects.exists()


def test_a_delivery_as_predicted_raises_no_alarm(owner_client, sell):
    sell(RUSTY_CHAIN)
    page = deliver(owner_client, goods="1000", freight="170", levies="76,05", weight_kg="20")
    assert page.context["delivery"].overrun == 0
    assert not watch.alarms()


def test_freight_by_weight_is_corrected_by_weight_even_before_any_quote(owner_client):
    page = deliver(owner_client, goods="1000", freight="340", levies="87,10", weight_kg="20")
    assert page.context["suggested"] == {"freight_percent": 4, "freight_per_kg": 15}
    assert [alarm.lost for alarm in watch.alarms()] == [0]


def test_a_gross_price_is_compared_without_its_vat(owner_client, sell):
    assert not save(owner_client, "/atelier/reglages/prix/", price_basis="gross")
    sell(RUSTY_CHAIN)
    # 20.13 / 1.085 = 18.553, against 8.816 × 1.04 + 0.28 kg × 116 + 0.26448 = 41.913.
    assert deliver(owner_client, goods="100", freight="120", levies="0", weight_kg="1").context[
        "assessment"
    ].lost == Decimal("23.36")


def test_no_quote_is_counted_twice(owner_client, sell):
    first, second = sell(RUSTY_CHAIN, 20), sell(RUSTY_CHAIN, 3)
    for days_ago in (5, 2, 2):
        deliver(owner_client, days_ago, goods="100", freight="300", levies="26", weight_kg=days_ago)
    assert [list(alarm.losses) for alarm in watch.alarms()] == [[first], [second]]


def test_deliveries_from_a_spreadsheet_go_in_all_or_none(owner_client):
    header = "Livraisons\nFournisseur;Date;Marchandises;Fret;OM;OMR;Poids\n"
    good = (
        "Grossiste Cycles Métropole;15/12/2026;1 250,50 €;400;56;35;20\npei;2026-12-16;80;0;0;;\n"
    )
    bad = owner_client.post(
        MARGINS, {"import": "yes", "file": upload(header + good + "pei;hier;1;0;0;0;")}
    )
    assert "hier" in bad.text
    assert not Delivery.objects.exists()
    for _ in range(2):
        owner_client.post(
            MARGINS, {"import": "yes", "file": upload(header + good + "Total;;1;;;;")}
        )
    assert [str(delivery.cost) for delivery in Delivery.objects.all()] == ["1741.50", "80.00"]


@pytest.mark.parametrize("day", ["01/12/2026", "1er décembre 2026", "1 Dec 2026", "01-déc.-26"])
def test_a_delivery_s_date_is_read_however_it_is_spelt(day):
    def read(cell):
        table = f"Fournisseur;Date;Marchandises;Fret;Taxes\nmetro;{cell};100;10;5\n"
        return invoice_file.read(table.encode(), "livraisons.csv", config())

    assert read(day) == read("2026-12-01")
    with pytest.raises(Refused, match="1 jui 2026"):  # June or July
        read("1 jui 2026")


def invoice_with(heading, cell):
    table = f"Fournisseur;Date;Marchandises;Fret;Taxes;{heading}\nmetro;1/12/26;100;10;5;{cell}"
    return invoice_file.read(table.encode(), "livraisons.csv", config())[0]


@pytest.mark.parametrize(
    ("heading", "cause"),
    [
        *((name, "would be added") for name in ("Total taxes", "dont OMR", "Taux OM", "Fret %")),
        *((name, "would be added") for name in ("Fret / kg", "Valeur en douane", "N° douane")),
        ("Port (USD)", "in euros"),
        ("Poids (g)", "grams"),
        ("Frais de dossier", "holds amounts"),
    ],
)
def test_a_column_that_would_falsify_a_delivery_refuses_the_file(heading, cause):
    with pytest.raises(Refused, match=cause):
        invoice_with(heading, 4)


def test_before_tax_in_a_heading_names_no_tax():
    assert invoice_with("Total hors taxes", 110).levies == 5
    assert invoice_with("Port hors TVA", 4).freight == 14


def test_freight_merged_over_two_deliveries_is_not_paid_twice():
    header = ["Fournisseur", "Date", "Marchandises", "Fret", "Taxes"]
    row = ["metro", "1/12/26", 100, 10, 5]
    with pytest.raises(Refused, match="Row 3: an amount is missing"):
        invoice_file.read(workbook(header, row, row, merged=["D2:D3"]), "l.xlsx", config())
