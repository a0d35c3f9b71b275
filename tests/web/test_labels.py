"""The owner sees what was read from each label, and corrects it."""

import pytest

from quoting.audit.log import OPERATOR
from quoting.catalogue.lists.importing import import_file
from quoting.workshop import versions
from tests.support.pages import config, save
from tests.support.scripts import RUSTY_CHAIN

LABELS = "/atelier/catalogue/libelles/"
MUTE = f"{LABELS}piece/?item=metro:X"


@pytest.fixture
def import_list(demo, tmp_path):
    def import_list(cost):
        rows = [f"X,Chaîne Brandon Z99,Chaînes,{cost},0.3", "Y,Chaîne 10V,Chaînes,12,0.3"]
        path = tmp_path / "metro.csv"
        path.write_text("\n".join(["reference,label,category,price,weight_kg", *rows]))
        import_file(path, "metro", versions.current(), OPERATOR)

    import_list(10)
    return import_list


def chains(desk):
    return next(each for each in desk.get(LABELS).context["reports"] if each.name == "Chaînes")


def test_a_poorly_read_category_leads_to_its_labels(desk, import_list):
    assert chains(desk).is_poorly_read
    assert [each.key for each in chains(desk).missing] == ["vitesses"]
    page = desk.get(f"{LABELS}categorie/", {"key": chains(desk).key})
    offer, reading = page.context["rows"][0]
    assert (offer.item, reading.facts) == ("metro:X", [])


def test_a_correction_is_used_and_survives_the_next_import(desk, import_list, ask):
    assert not save(desk, MUTE, **{"fact-vitesses": "9"})
    import_list(10.5)
    assert not chains(desk).is_poorly_read
    assert desk.get(MUTE).context["reading"].is_corrected
    lines = ask(RUSTY_CHAIN).quotes.get().lines.all()
    assert [line.item for line in lines] == ["chaine", "metro:X"]


def test_putting_the_labels_own_reading_back_leaves_no_correction(desk, import_list):
    before = config().part
    save(desk, MUTE, kind="tool")
    assert config().part_notes["metro:X"].kind == "tool"
    save(desk, MUTE, kind="part")
    assert config().part == before


def test_a_measure_must_be_a_number(desk, demo):
    errors = save(desk, f"{LABELS}piece/?item=metro:PN-700-28", **{"fact-largeur": "large"})
    assert list(errors) == ["fact-largeur"]


def test_staff_who_are_no_owner_cannot_correct(bench, import_list):
    assert bench.post(MUTE, {"kind": "tool", "units": 1}).status_code == 403
