"""A request that staff take down, at the counter or on the phone."""

from dataclasses import replace

from quoting.answering import intake
from quoting.audit.log import audited
from quoting.desk import claims
from quoting.enquiries.models import Enquiry
from quoting.enquiries.reasons import Reason, raised
from quoting.workshop.models import User


def enter_request(request: intake.NewRequest, user: User, by_hand: bool) -> Enquiry:
    reasons = [raised(Reason.TAKEN_OVER)] if by_hand else []
    with audited():
        enquiry = intake.receive(replace(request, actor=user.actor, for_staff=reasons))
        if by_hand:
            claims.claim(enquiry, user)
        return enquiry
