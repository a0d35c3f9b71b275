"""What a run's outcome does to its enquiry. This is the one place where anything goes out alone."""

from django.utils import translation

from quoting.agent.findings import codes, stored
from quoting.agent.outcome import Outcome
from quoting.agent.questions import question
from quoting.audit.log import AGENT, record
from quoting.enquiries import states
from quoting.enquiries.models import Author, Enquiry, State
from quoting.quotes import revisions
from quoting.workshop.versions import Version


def apply(enquiry: Enquiry, outcome: Outcome, version: Version, model: str) -> None:
    """Call it inside `audited()`."""
    is_sound = not outcome.findings
    if outcome.estimate:
        quote = revisions.draft(enquiry, outcome.estimate, version, AGENT, model)
        state = State.REVIEW
        if is_sound and version.config.sending.mode == "auto":
            revisions.issue(quote, version, AGENT)
            state = State.QUOTED
    elif outcome.questions:
        with translation.override(enquiry.language):
            questions = [question(key, version.config) for key in outcome.questions]
        enquiry.messages.create(author=Author.AGENT, questions=questions, held=not is_sound)
        state = State.ASKED if is_sound else State.REVIEW
    else:
        state = State.HANDED_OVER

    enquiry.findings, enquiry.agent_note = stored(outcome.findings), outcome.note
    states.move(enquiry, state)
    record(
        "run.ended",
        AGENT,
        {
            "outcome": outcome.kind,
            "state": state,
            "reasons": codes(outcome.findings),
            "causes": sorted({c for f in outcome.findings for c in f.details.get("causes", ())}),
            "questions": outcome.questions,
        },
        personal={"findings": enquiry.findings} if enquiry.findings else None,
        enquiry_id=enquiry.pk,
        config_version=version.number,
    )
