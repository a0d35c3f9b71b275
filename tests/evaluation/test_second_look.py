import pytest

from quoting.answering.models import SpotCheck
from quoting.evaluation import spot_checks
from quoting.workshop.errors import Refused
from tests.support.pages import config
from tests.support.quotes import why
from tests.support.scripts import CHAIN, RUSTY_CHAIN, submit

PAGE, DASHBOARD = "/atelier/controles/", "/atelier/tableau/"


@pytest.fixture
def sent_alone(ask, scripted_host, configure):
    def sent_alone(count, **sending):
        configure(sending={"mode": "auto", "spot_check_percent": 100} | sending)
        scripted_host.will(submit(CHAIN))
        return [ask(RUSTY_CHAIN) for _ in range(count)]

    return sent_alone


def grade(client, *verdicts):
    for verdict in verdicts:
        check = client.get(PAGE).context["form"].initial["check"]
        assert client.post(PAGE, {"check": check, verdict: "1"}).status_code == 302


def test_only_the_chosen_share_of_automatic_quotes_is_drawn(sent_alone, configure, quoted):
    sent_alone(3, spot_check_percent=0)
    configure(sending={"mode": "review", "spot_check_percent": 100})
    quoted()
    assert not SpotCheck.objects.exists()
    sent_alone(2)
    assert spot_checks.to_grade().count() == 2


def test_a_wrong_quote_goes_to_the_queue_and_into_the_rate(
    sent_alone, staff_client, owner_client, owner
):
    first, *_ = sent_alone(4)
    grade(staff_client, "wrong", "right", "right", "right")
    assert why(first) == ["graded_wrong"]
    assert config().sending.mode == "auto"
    assert "1 faux sur 4" in owner_client.get(DASHBOARD).text
    with pytest.raises(Refused, match="déjà été relu"):
        spot_checks.grade(SpotCheck.objects.first().pk, True, "", owner)


def test_past_the_threshold_sending_goes_back_to_review_and_says_why(
    sent_alone, ask, staff_client, owner_client
):
    sent_alone(3)
    grade(staff_client, "wrong", "right", "wrong")
    assert ask(RUSTY_CHAIN).quotes.get().status == "draft"
    assert "2 faux parmi les 3" in owner_client.get(DASHBOARD).text
    sent_alone(1)  # the owner turns it on again, and the old grades no longer count against it
    grade(staff_client, "wrong")
    assert config().sending.mode == "auto"
    assert "faux parmi" not in owner_client.get(DASHBOARD).text


def test_under_the_threshold_sending_goes_on(sent_alone, staff_client):
    sent_alone(4, max_error_percent=50)
    grade(staff_client, "right", "right", "wrong", "wrong")
    assert config().sending.mode == "auto"
