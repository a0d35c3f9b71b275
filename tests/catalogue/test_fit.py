import pytest

from quoting.catalogue.fit import fit_reader
from tests.support.workshop import demo_config


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Pneu 700x28C", {"roue": {"700"}, "largeur": {"28"}}),
        ("700 × 28", {"roue": {"700"}, "largeur": {"28"}}),
        ("Pneu 26x2.20 x1", {"roue": {"26"}}),
        ("un 11V", {"vitesses": {"11"}}),
        ("un 111v", {}),
        ("le 26", {}),
        ('le "grand" 26', {}),
        *((f"roue 26{inch}", {"roue": {"26"}}) for inch in ('"', "''", "”", "″", " POUCES")),
        ("en 27,5", {"roue": {"27.5"}}),
        ("Chaîne 6/7/8 vitesses", {"vitesses": {"7", "8"}}),
        ("DERAILLEUR ARRIE\u0300RE", {"position": {"arriere"}}),
    ],
)
def test_phrases_are_runs_of_letters_digits_and_the_inch_sign(text, values):
    assert fit_reader(demo_config()).values_in(text) == values
