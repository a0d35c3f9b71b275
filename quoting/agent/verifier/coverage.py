"""Is all that the customer asked for on the quote?"""

from collections.abc import Iterator, Sequence

from quoting.agent.brief import Brief
from quoting.agent.findings import Finding, finding, refusals
from quoting.agent.reading import stance
from quoting.agent.reading.mentions import Mention, Subject
from quoting.agent.reading.unknown import unknown_qualities, unknown_requests
from quoting.agent.shortlist import topics_behind
from quoting.agent.verifier.entries import Entry
from quoting.catalogue.lexicon import stem


def uncovered(entries: Sequence[Entry], brief: Brief) -> Iterator[Finding]:
    request = brief.request
    quoted_words = {word for entry in entries for word in entry.stems}
    left_out: dict[Subject, Mention] = {
        mention.subject: mention
        for mention in request.mentions
        if not any(_answers(entry, mention, brief) for entry in entries)
        and not stance.rules_out(request, mention)
    }
    for subject, mention in left_out.items():
        yield finding("not_covered", words=request.text.quote(mention.start, mention.end))
        for topic in topics_behind(subject, brief.config):
            yield from refusals(brief.shortlist.blocked(topic))
    for unknown in unknown_requests(request, quoted_words):
        yield finding("not_covered", words=unknown.words)
    for entry in entries:
        for said in unknown_qualities(request, entry.mentions, entry.stems):
            yield finding("not_covered", words=said)


def _answers(entry: Entry, mention: Mention, brief: Brief) -> bool:
    request, (kind, key) = brief.request, mention.subject
    if mention.subject in entry.subjects:
        return True
    if kind == "job":
        # The name of a part sold alone is also its job's keyword; `fitting` judges which is meant.
        return not entry.job and any(own.places == mention.places for own in entry.mentions)
    # « roue » starts many labels, yet « Dévoilage d'une roue » accounts for it.
    return (kind == "part" and stem(key) in entry.stems) or any(
        stance.is_the_site_of(request, mention, trouble) for trouble in entry.mentions
    )
