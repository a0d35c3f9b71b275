"""What calls for a person whatever the agent answers, be it a quote or a question."""

from collections.abc import Iterator

from quoting.agent.findings import Finding, finding
from quoting.agent.reading import phrases
from quoting.agent.reading.request import Request

_WORDINGS = {
    "wants_a_person": phrases.WANTS_A_PERSON,
    "past_work": phrases.PAST_WORK,
    "instructions": phrases.INSTRUCTS_THE_AGENT,
    "complaint": phrases.COMPLAINS,
    "not_a_request": phrases.OTHER_BUSINESS,
}


def reasons_to_hold(request: Request) -> Iterator[Finding]:
    for phrase in request.hold_phrases:
        yield finding("hold_phrase", phrase=phrase)
    text = request.text
    for code, wording in _WORDINGS.items():
        if wording.search(text.joined):
            yield finding(code)
    if any(phrases.DONE_BY_US_BEFORE.search(text.before(m.start)) for m in request.mentions):
        yield finding("past_work")
