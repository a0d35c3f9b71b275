"""What calls for a person whatever jobs and parts the agent chooses."""

from collections.abc import Iterator, Sequence

from quoting.agent.brief import Brief
from quoting.agent.findings import Finding, finding
from quoting.agent.request import hold_phrases_in
from quoting.agent.verifier.entries import Entry

# By the classifier's flag, the doubt that it raises.
_HELD = {"person": "needs_a_person", "other": "not_a_request", "withdrawn": "not_a_request"}
HOLD_ABOVE = 0.2


def reasons_to_hold(brief: Brief) -> Iterator[Finding]:
    """These hold back a question as well as a quote."""
    for phrase in hold_phrases_in(brief.conversation, brief.config):
        yield finding("hold_phrase", phrase=phrase)
    for flag, code in _HELD.items():
        if brief.request.opinion.says(flag, HOLD_ABOVE):
            yield finding(code)


def beyond_the_words(entries: Sequence[Entry], brief: Brief) -> Iterator[Finding]:
    """What belongs to the request, and no check can read."""
    conversation = brief.conversation
    if conversation.photos:
        yield finding("unread_photo")
    if conversation.files:
        yield finding("unread_file")
    if conversation.answers_staff:
        yield finding("unread_reply")
    if conversation.recent_quote:
        yield finding("recent_job", number=conversation.recent_quote)
