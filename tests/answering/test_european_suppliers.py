"""The EU is one customs territory, which the overseas departments are not in."""

from decimal import Decimal

import pytest

from quoting.catalogue.lists.importing import import_file
from quoting.catalogue.store import open_catalogue
from quoting.evaluation import replaying
from quoting.pricing import territories
from quoting.pricing.terms import Supplied
from quoting.setup.checklist import checklist
from quoting.workshop import editing, versions
from tests.support.pages import config, price
from tests.support.scripts import RUSTY_CHAIN


@pytest.fixture
def buy(db, tmp_path):
    """Sets up a workshop with one supplier, and returns the price of a saddle listed at 10."""

    def buy(origin, territory="FR", rules=None, **terms):
        workshop = {"name": "Atelier", "territory": territory, "vat_registered": True}
        document = {
            "format": 1,
            "workshop": workshop | {"hourly_rate": 48, "markup_percent": 55},
            "territory": rules or {},
            "supplier": [{"key": "s", "name": "Grossiste", "ships_from": origin, **terms}],
        }
        version = versions.save(editing.validated(document), "operator")
        (path := tmp_path / "s.csv").write_text("Référence;Désignation;Prix HT\nA1;Selle;10,00\n")
        import_file(path, "s", version, "operator")
        return price("s:A1")

    return buy


@pytest.mark.parametrize("origin", ["DE", "NL", "MC"])
def test_a_mainland_workshop_imports_nothing_from_the_eu(buy, origin):
    assert buy(origin) == "15.50"
    assert "/atelier/reglages/territoire/" not in [step.url for step in checklist(config())]


@pytest.mark.parametrize("origin", ["CH", "GB", "NO", "AD", "IC", "AX", "EA", "RE", "MF"])
def test_what_is_outside_the_customs_or_vat_territory_is_imported(buy, origin):
    assert buy(origin) == "imports_refused"


@pytest.mark.parametrize("territory", ["RE", "GP", "MQ", "GF", "YT"])
def test_goods_from_the_eu_are_imports_overseas(buy, territory):
    assert buy("DE", territory) == "imports_refused"


def test_another_member_state_and_an_owners_own_list_keep_the_union(buy):
    belgium = {"name": "Belgique", "vat_percent": 21, "time_zone": "Europe/Brussels"}
    assert buy("NL", "BE", belgium | {"customs_union": ["LU"]}) == "15.50"


def test_freight_from_the_eu_still_counts(buy):
    assert buy("DE", freight_percent=10) == "17.05"


def test_so_does_freight_given_for_one_request(buy):
    buy("DE")
    catalogue = open_catalogue(config(), {"s:A1": Supplied("sam", freight_percent=Decimal(10))})
    assert catalogue.offers(["s:A1"])[0].price.unit_price == Decimal("17.05")


def test_the_supplier_form_says_which_places_are_imports(buy, owner_client):
    buy("DE")
    form = owner_client.get("/atelier/reglages/fiche/supplier/").context["form"]
    home, abroad = (dict(places).keys() for _, places in form.fields["ships_from"].choices[1:])
    assert len(home) == 28
    assert abroad >= {"RE", "CH", "IC"}
    assert "ZZ" not in abroad


def test_a_quote_priced_as_an_import_replays_after_the_border_has_gone(configure, ask, monkeypatch):
    german = {"key": "metro", "name": "Grossiste", "ships_from": "DE", "freight_percent": 4}
    configure(workshop={"territory": "FR"}, supplier=[german])
    with monkeypatch.context() as before:
        before.setattr(territories, "EUROPEAN_UNION", ())
        line = ask(RUSTY_CHAIN).quotes.get().lines.last()
    assert line.unit_price > Decimal(price(line.item))
    assert [each.is_the_same for each in replaying.replay()] == [True]
