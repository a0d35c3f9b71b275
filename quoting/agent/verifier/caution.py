"""What calls for a person whatever jobs and parts the agent chooses."""

from collections.abc import Iterator, Sequence

from quoting.agent.brief import Brief
from quoting.agent.request import hold_phrases_in
from quoting.agent.verifier.entries import Entry
from quoting.enquiries.reasons import RaisedReason, Reason, raised

# By the classifier's flag, the doubt that it raises.
_HELD = {
    "person": Reason.NEEDS_A_PERSON,
    "other": Reason.NOT_A_REQUEST,
    "withdrawn": Reason.NOT_A_REQUEST,
}
HOLD_ABOVE = 0.2


def reasons_to_hold(brief: Brief) -> Iterator[RaisedReason]:
    """The reasons why a person must see the request before any quote or question is sent."""
    for phrase in hold_phrases_in(brief.conversation, brief.config):
        yield raised(Reason.HOLD_PHRASE, phrase=phrase)
    for flag, code in _HELD.items():
        if brief.request.opinion.says(flag, HOLD_ABOVE):
            yield raised(code)


def unread_context(entries: Sequence[Entry], brief: Brief) -> Iterator[RaisedReason]:
    """Doubts for what no check can read: photos, files, a reply to staff, a recent quote."""
    conversation = brief.conversation
    if conversation.photos:
        yield raised(Reason.UNREAD_PHOTO)
    if conversation.files:
        yield raised(Reason.UNREAD_FILE)
    if conversation.answers_staff:
        yield raised(Reason.UNREAD_REPLY)
    if conversation.recent_quote:
        yield raised(Reason.RECENT_JOB, number=conversation.recent_quote)
