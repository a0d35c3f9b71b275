"""Is all that the customer asked for on the quote?"""

from collections.abc import Iterator, Sequence

from quoting.agent.brief import Brief
from quoting.agent.findings import Finding, finding, refusals
from quoting.agent.reading import language
from quoting.agent.reading.request import Request, places
from quoting.agent.shortlist import topics_behind
from quoting.agent.verifier.entries import Entry
from quoting.catalogue.lexicon import stem

_ACTING = language.REPLACING | language.DAMAGED | language.UPKEEP | language.SYMPTOMS
_NOT_THINGS = language.COMMON | language.UNITS | _ACTING
_LEAD_INS = language.ARTICLES | language.CONJUNCTIONS | language.ALSO | {"que"}


def uncovered(entries: Sequence[Entry], brief: Brief) -> Iterator[Finding]:
    request = brief.request
    covered = {subject for entry in entries for subject in entry.subjects}
    quoted_words = {word for entry in entries for word in entry.stems}
    for subject, mention in {mention.subject: mention for mention in request.mentions}.items():
        kind, key = subject
        # « roue » starts many labels, yet « Dévoilage d'une roue » accounts for it.
        if subject in covered or (kind == "part" and stem(key) in quoted_words):
            continue
        yield finding("not_covered", words=request.text.say(mention.start, mention.end))
        for topic in topics_behind(subject, brief.config):
            yield from refusals(brief.shortlist.blocked(topic))
    for said in _unknown_requests(request, quoted_words):
        yield finding("not_covered", words=said)


def _unknown_requests(request: Request, quoted_words: set[str]) -> Iterator[str]:
    """« … et changer les rayons », in a workshop whose vocabulary has no spokes."""
    text, fits = request.text, places(request.fit.matches)
    known = {text.segment[place] for place in places(request.mentions)}
    for number in sorted(set(text.segment) - known):
        segment = text.around(text.segment.index(number), text.segment)
        said = text.words[segment.start : segment.stop]
        things = [
            place
            for place in segment
            if (text.preceding(place) in language.ARTICLES or place in text.list_items)
            and text.words[place].isalpha()
            and text.words[place] not in _NOT_THINGS
            and place not in fits
        ]
        telling = set(said) - language.COMMON - language.REPLACING - language.DAMAGED
        if not things or not quoted_words.isdisjoint(map(stem, telling)):
            continue
        is_listed = segment.start in text.list_items or (
            said[0] in language.CONJUNCTIONS
            and _LEAD_INS.issuperset(text.words[segment.start : things[0]])
        )
        if is_listed or (_ACTING | language.ALSO).intersection(said):
            yield " ".join(said)
