from datetime import timedelta

import pytest

from quoting.catalogue.importing import import_file
from quoting.catalogue.store import open_catalogue
from quoting.workshop import versions
from quoting.workshop.errors import Refused


@pytest.fixture
def load(demo, tmp_path):
    def load(*rows, supplier="pei", **options):
        path = tmp_path / "list.csv"
        path.write_text("\n".join(["reference,label,category,price,weight_kg", *rows]))
        return import_file(path, supplier, versions.current(), "operator", **options)

    return load


def price(item):
    [offer] = open_catalogue(versions.current().config).offers([item])
    return offer.refusal.code if offer.refusal else str(offer.price.unit_price)


def test_a_new_list_replaces_the_old(load):
    load("A,Alpha,,10,", "B,Beta,,10,", "C,Gamma,,10,", "D,Delta,,10,")
    report = load("A,Alpha,,10.00,", "B,Beta,,20,", "D,Delta,,dix,", "E,Epsilon,,1,")
    assert (report.added, report.changed, report.unchanged, report.vanished) == (1, 1, 1, 1)
    prices = [price(f"pei:{reference}") for reference in "ABCD"]
    assert prices == ["15.50", "31.00", "REFUS_STOCK", "REFUS_PRIX"]
    load("C,Gamma,,10,", "D,Delta,,10,")
    assert (price("pei:C"), price("pei:D")) == ("15.50", "15.50")


def test_importing_the_same_list_again_does_not_refresh_it(load):
    long_ago = versions.current().config.today() - timedelta(days=181)
    load("A,Alpha,,10,", "B,Beta,,10,", listed_on=long_ago)
    load("A,Alpha,,11,")
    assert price("pei:A") == "17.05"
    assert load("B,Beta,,10.0,", "", "A,Alpha,,10,").listed_on == long_ago
    assert price("pei:A") == "REFUS_PRIX"


def test_a_category_is_the_same_however_it_is_spelt(load):
    load("T,Pneu,PNEU,15.20,0.33", supplier="metro")
    assert price("metro:T") == "27.14"


def test_a_refused_import_changes_nothing(load):
    tomorrow = versions.current().config.today() + timedelta(days=1)
    with pytest.raises(Refused, match="no usable row"):
        load("A,Alpha,,dix,")
    with pytest.raises(Refused, match="future"):
        load("A,Alpha,,10,", listed_on=tomorrow)
    with pytest.raises(Refused, match="metro, pei, vae"):
        load("A,Alpha,,10,", supplier="nobody")
    assert price("pei:P-BEQ") == "13.80"
