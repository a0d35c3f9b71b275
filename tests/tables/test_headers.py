import pytest

from quoting.tables.headers import UNUSED, Vocabulary

KNOWN = Vocabulary(
    headings={"price": "prix, prix achat", "fee": "frais port"},
    keywords={UNUSED: "tva", "freight": "port fret", "levies": "taxes"},
)


@pytest.mark.parametrize(
    ("heading", "field"),
    [
        ("PRIX D'ACHAT HT (€)", "price"),
        ("Prix public", UNUSED),
        ("Montant du fret", "freight"),
        ("Frais de port", "fee"),
        ("TVA sur le fret", UNUSED),
        ("Taxe locale", "levies"),
        ("Montant hors taxes", UNUSED),
        ("", UNUSED),
    ],
)
def test_the_field_of_a_heading(heading, field):
    assert KNOWN.field(heading) == field


def test_a_heading_may_name_several_fields():
    assert KNOWN.candidates("Taxes et fret") == ["freight", "levies"]


def test_a_field_that_two_columns_name_is_recognised_but_has_no_place():
    header = ["Prix", "Note", "Fret", "Prix d'achat"]
    assert KNOWN.recognised(header) == {"price", "freight"}
    assert KNOWN.places(header) == {"freight": 2}
