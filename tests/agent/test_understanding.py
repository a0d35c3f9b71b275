"""The figures of `python -m tests.understanding`, on the tuning cases and a smaller catalogue."""

from tests.understanding.figures import Figures
from tests.understanding.trades import TRADES, install


def test_the_targets_hold(db, tmp_path):
    figures = Figures()
    for trade in TRADES:
        cases = trade.cases("tuning") + trade.cases("independent-tuning")
        figures.add(cases, install(trade, 4000, tmp_path))
    assert figures.totals["cases"] >= 200 and figures.totals["wrong answers"] >= 1000
    assert figures["first prompt holds every part"] >= 0.95
    assert figures["model calls a quote"] <= 1.3
    assert figures["prompt characters a quote"] <= 11_000
    assert figures["right answers called sound"] >= 0.70
    assert figures["wrong answers let through"] <= 0.01
    assert figures["built-in reader right"] >= 0.75


def test_a_third_of_the_cases_are_unseen():
    tuning, unseen = (
        [case.id for trade in TRADES for case in trade.cases(s) + trade.cases(f"independent-{s}")]
        for s in ("tuning", "unseen")
    )
    assert 2 * len(unseen) >= len(tuning)
    assert len({*tuning, *unseen}) == len(tuning) + len(unseen)
