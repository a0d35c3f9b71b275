"""Why a request waits for a person, the most telling reason first."""

from collections.abc import Collection

from quoting.agent.findings import Finding, restored
from quoting.enquiries.models import Enquiry

# True of many requests at once, so they tell none from the next.
_ROUTINE = ("built_in_reader", "handed_over", "taken_over", "staff_draft")


def of(enquiry: Enquiry) -> list[Finding]:
    return sorted(restored(enquiry.findings), key=lambda each: each.code in _ROUTINE)


def has(enquiry: Enquiry, code: str) -> bool:
    return any(each["code"] == code for each in enquiry.findings)


def left_to_say(enquiry: Enquiry, asked_for: Collection[str]) -> list[Finding]:
    """Without what the screen shows anyway: a draft, or the items that it asks about."""
    shown = {"staff_draft", "handed_over"} if asked_for else {"staff_draft"}
    return [
        each
        for each in of(enquiry)
        if each.code not in shown and not (each.is_refusal and each.details["item"] in asked_for)
    ]
