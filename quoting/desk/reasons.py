"""Why a request waits for a person, the most telling reason first."""

from collections.abc import Collection

from quoting.enquiries.models import Enquiry
from quoting.enquiries.reasons import RaisedReason, Reason, restored

# True of many requests at once, so they tell none from the next.
_ROUTINE = (Reason.BUILT_IN_READER, Reason.HANDED_OVER, Reason.TAKEN_OVER, Reason.STAFF_DRAFT)


def of(enquiry: Enquiry) -> list[RaisedReason]:
    return sorted(restored(enquiry.findings), key=lambda each: each.code in _ROUTINE)


def has(enquiry: Enquiry, code: Reason) -> bool:
    return any(each.code is code for each in restored(enquiry.findings))


def not_shown_elsewhere(enquiry: Enquiry, asked_for: Collection[str]) -> list[RaisedReason]:
    """The reasons, without those that the screen shows anyway: a draft, or items asked about."""
    shown = {Reason.STAFF_DRAFT, Reason.HANDED_OVER} if asked_for else {Reason.STAFF_DRAFT}
    return [
        each
        for each in of(enquiry)
        if each.code not in shown and not (each.is_refusal and each.details["item"] in asked_for)
    ]
