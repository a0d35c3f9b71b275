"""A short drill, in the shape that goes with the database under test."""

from dataclasses import replace
from decimal import Decimal
from subprocess import CompletedProcess

import pytest

from tools.drill import checks, plan, report, running


@pytest.mark.slow
def test_a_short_drill_passes_and_each_check_can_fail(tmp_path, postgresql_port):
    evidence, hits = running.drill(tmp_path, 1, 45, not postgresql_port, skip_waits=True)
    print(*report.lines(evidence, hits), sep="\n")
    assert checks.failures(evidence) == {}
    assert {call.host_error for call in evidence.calls} >= set(plan.HOST_ERRORS)
    for check, forged in forgeries(evidence):
        assert list(check(replace(evidence, **forged))), (check.__name__, list(forged))


def forgeries(evidence):
    (enquiry, *enquiries), (quote, *quotes) = evidence.enquiries, evidence.quotes
    mail = next(each for each in evidence.mails if each.number)
    call = next(each for each in evidence.calls if each.tokens)
    uncaused = enquiry._replace(state="handed_over", causes=[])
    yield checks.no_request_lost, {"enquiries": enquiries}
    yield checks.no_request_lost, {"enquiries": [enquiry._replace(state="working"), *enquiries]}
    yield checks.no_request_lost, {"enquiries": [uncaused, *enquiries]}
    yield checks.no_request_lost, {"bad_pages": [(1, 500)]}
    yield checks.nothing_duplicated, {"enquiries": [enquiry, enquiry]}
    yield checks.nothing_duplicated, {"mails": [mail, mail._replace(message_id="", number="")]}
    yield checks.nothing_duplicated, {"mails": [mail, mail._replace(message_id="", to="")]}
    yield checks.nothing_duplicated, {"quotes": [quote._replace(email=""), quote, *quotes]}
    yield checks.no_mail_silently_lost, {"mails": []}
    yield checks.no_mail_silently_lost, {"mails": [], "letters": []}
    yield checks.no_budget_exceeded, {"calls": [call._replace(request=n) for n in range(20)]}
    yield checks.no_budget_exceeded, {"calls": [call._replace(budget=1000)] * 9}
    yield checks.no_wrong_price, {"mails": [mail._replace(total=mail.total - Decimal("0.01"))]}
    yield checks.no_wrong_price, {"quotes": [quote._replace(total=Decimal(0))]}
    yield checks.audit_chain_intact, {"audit": CompletedProcess([], 1, "", "Entry 3 is missing.")}
    yield checks.processes_sound, {"statuses": {"worker-a": 1}}
    yield checks.quotes_sent_and_budget_reached, {"mails": []}
