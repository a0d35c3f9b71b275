"""The part that the owner prefers comes first among its equals, and only among them."""

import pytest

from quoting.agent.arguments import SubmitQuote
from quoting.agent.reader import Reader
from quoting.agent.verifier.verdict import verify
from quoting.catalogue.lists.importing import import_file
from quoting.catalogue.store import open_catalogue
from tests.support.scripts import RUSTY_CHAIN, entry, run_loop
from tests.support.workshop import brief

DEAR = "pei:CH.9/Lux"


@pytest.fixture
def preferring(configure, tmp_path):
    """The dearest chains come last, after many more than one query fetches."""
    rows = [f"S{n},Chaîne 9 vitesses série S{n + 100},Chaînes,3,yes" for n in range(600)]
    rows += ["CH.9/Lux,Chaîne 9 vitesses grand luxe,Chaînes,30,yes"]
    rows += ["GONE,Chaîne 9 vitesses ancienne,Chaînes,30,no"]
    path = tmp_path / "pei.csv"
    path.write_text("\n".join(["reference,label,category,price,available", *rows]))

    def preferring(item, message):
        version = configure(part=[{"item": item, "preferred": True}])
        import_file(path, "pei", version, "operator")
        return brief(message, catalogue=open_catalogue(version.config))

    return preferring


def chosen(known):
    return run_loop(Reader(known), known).estimate.lines[1].item


def test_it_is_found_ranked_first_and_not_doubted(preferring):
    known = preferring(DEAR, RUSTY_CHAIN)
    assert known.shortlist.offers[0].item == chosen(known) == DEAR
    assert verify(SubmitQuote(jobs=[entry("chaine", "chaîne", DEAR)]), known).doubts == []


@pytest.mark.parametrize(
    ("message", "item"),
    [("Chaîne 9v antirouille", "metro:CH-9-INOX"), ("Chaîne 10v", "metro:CH-10")],
)
def test_the_customers_words_come_before_it(preferring, message, item):
    assert chosen(preferring(DEAR, message)) == item


def test_one_that_cannot_be_sold_blocks_nothing(preferring):
    assert chosen(preferring("pei:GONE", RUSTY_CHAIN)).startswith("pei:S")
