"""Reasons keep their stored codes, and the columns that are queried follow them."""

import pytest
from django.utils import translation

from quoting.audit.log import audited
from quoting.enquiries import states
from quoting.enquiries.models import Customer, Enquiry
from quoting.enquiries.reasons import Reason, in_general, raised, restored, stored

STORED_BY_0_1_0 = """
REFUS_REFERENCE REFUS_STOCK REFUS_PRIX REFUS_TERRITOIRE weak_evidence maybe_declined
maybe_other_work fitting_unclear unknown_machine own_part fit_not_stated fit_ambiguous
fit_not_on_label missing_part needless_part used_not_asked used_asked closer_part label_clashes
above_max_quantity quantity_unlike_job quantity_unlike_message not_covered earlier_refusal
earlier_objection several_answers other_model hold_phrase wants_a_person past_work instructions
unread_photo seen_photo unread_file recent_job above_ceiling rules_changed trial paused
built_in_reader complaint not_a_request side_not_stated max_turns max_tokens max_cost max_seconds
repeated_call no_tool_call too_many_questions handed_over run_failed daily_budget host_failed
job_gone customer_wrote taken_over staff_draft now_priced fresh_price accepted_meanwhile withdrawn
from_an_assistant graded_wrong left_open may_be_consent other_sender mail_forwards
mail_answers_inside long_mail no_words taken_for_a_machine mail_undelivered mail_uncertain
"""


@pytest.fixture
def enquiry(db):
    return Enquiry.objects.create(customer=Customer.objects.create())


def is_found(**wanted):
    return Enquiry.objects.filter(**wanted).exists()


def test_every_reason_that_a_release_stored_is_still_worded():
    assert [code for code in STORED_BY_0_1_0.split() if not in_general(code)] == []


def test_a_retired_reason_is_read_with_its_details():
    [reason] = restored([{"code": "not_covered", "details": {"words": "selle"}}])
    with translation.override("en"):
        assert str(reason) == "The customer mentions “selle”, which the quote does not cover."


def test_a_word_that_is_no_reason_has_no_wording():
    assert in_general("chaine") == ""


def test_each_column_finds_its_own_reasons_and_no_other(enquiry):
    found = {"has_refusal": set(), "has_message": set()}
    for code in Reason:
        Enquiry.objects.update(findings=stored([raised(Reason.TRIAL), raised(code)]))
        for column, codes in found.items():
            codes.update([code] if is_found(**{column: True}) else [])
    assert found == {
        "has_refusal": {"REFUS_REFERENCE", "REFUS_STOCK", "REFUS_PRIX", "REFUS_TERRITOIRE"},
        "has_message": {"customer_wrote", "needs_a_person", "wants_a_person"},
    }


def test_a_settled_reason_is_no_longer_found(enquiry):
    enquiry.findings = stored([raised(Reason.CUSTOMER_WROTE)])
    with audited():
        states.touch(enquiry)
    assert is_found(has_message=True)
    enquiry.findings = []
    with audited():
        states.touch(enquiry)
    assert not is_found(has_message=True)


@pytest.mark.parametrize("words", ["REFUS_PRIX", '"code": "REFUS_PRIX"'])
def test_a_code_among_the_details_is_no_reason(enquiry, words):
    Enquiry.objects.update(findings=stored([raised(Reason.HOLD_PHRASE, phrase=words)]))
    assert not is_found(has_refusal=True)
