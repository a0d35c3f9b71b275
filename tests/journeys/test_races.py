import json

from tests.journeys.races import ROUNDS


def test_races_for_numbers_requests_revisions_and_cards(installation):
    script = "from tests.journeys import races; races.main()"
    result = json.loads(installation.with_demo().python(script))
    assert result["sent"] == ROUNDS
    assert result["numbers"] == list(range(1, ROUNDS + 1))
    assert {sum(pair) for pair in result["staff"]} == {1}
    # The yes came first and stopped the revision, or the revision came first and there is no yes.
    assert all(ending in ([[1], 1], [[], 2]) for ending in result["revising"])
    assert result["cards"] == [5, 3]
    assert "intact" in installation.run("audit", "verify").stdout
