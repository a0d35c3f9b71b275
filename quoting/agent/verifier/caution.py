"""What calls for a person whatever the agent answers, be it a quote or a question."""

from collections.abc import Iterator

from quoting.agent.findings import Finding, finding
from quoting.agent.reading import language
from quoting.agent.reading.request import Request


def reasons_to_hold(request: Request) -> Iterator[Finding]:
    for phrase in request.hold_phrases:
        yield finding("hold_phrase", phrase=phrase)
    if language.WANTS_A_PERSON.search(request.text.joined):
        yield finding("wants_a_person")
    if language.PAST_WORK.search(request.text.joined):
        yield finding("past_work")
    if language.INSTRUCTS_THE_AGENT.search(request.text.joined):
        yield finding("instructions")
