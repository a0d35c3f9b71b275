"""The targets hold on the workshops that the rules were tuned on. They say nothing of others."""

import pytest

from tests.support.trades import WORKSHOPS
from tools.understanding.figures import measure
from tools.understanding.workshops import install


@pytest.mark.parametrize("name", ["bicycles-1", "bicycles-2", "bicycles-4", "phones-1", "phones-2"])
@pytest.mark.slow
def test_a_wholesalers_list_and_an_ordinary_inbox(db, name):
    figures = measure(install(WORKSHOPS / name))
    assert figures["first prompt holds a suitable part"] >= 0.95
    assert figures["flawless quote called sound"] >= 0.70
    assert figures["wrong answers called sound"] <= 0.02
    assert figures.totals["unfit let through"] == 0
    assert figures["reader's draft right, of quotable"] >= 0.65
    assert figures["reader's drafts that are wrong"] <= 0.20
    assert figures["model calls a quote"] <= 1.1
