"""Did the customer ask for each thing on the quote, and is all that they asked for on it?"""

from collections.abc import Iterator, Sequence

from quoting.agent.brief import Brief
from quoting.agent.findings import Finding, finding, refusals
from quoting.agent.reading import language
from quoting.agent.reading.mentions import Subject
from quoting.agent.reading.request import Request
from quoting.agent.shortlist import needs, topics_of
from quoting.agent.verifier.entries import Entry
from quoting.catalogue.lexicon import stem
from quoting.workshop.words import words


def unsupported(entries: Sequence[Entry], brief: Brief) -> Iterator[Finding]:
    for entry in entries:
        # A part sold alone answers for itself; it cannot shelter behind its neighbour's name.
        claims = {entry.label: entry.subjects}
        if not entry.job:
            claims = {offer.label: set(topics_of(offer)) for offer, _ in entry.parts}
        for label, subjects in claims.items():
            if not _cited(entry, subjects, brief.request):
                yield finding("weak_evidence", item=label, evidence=entry.evidence)
        yield from _misread(entry, brief)


def _cited(entry: Entry, subjects: set[Subject], request: Request) -> bool:
    """The evidence holds a whole mention, or the word in one that names the part."""
    for mention in request.about(subjects):
        places = range(mention.start, mention.end)
        naming = [p for p in places if Subject("part", request.text.singulars[p]) in subjects]
        for span in entry.evidence_spans if mention.exact else ():
            if all(p in span for p in places) or any(p in span for p in naming):
                return True
    return False


def _misread(entry: Entry, brief: Brief) -> Iterator[Finding]:
    """The keyword is there, but the words around it say something else."""
    request, text = brief.request, brief.request.text
    own_words = _stems_of(entry)
    for mention in entry.mentions:
        segment = text.around(mention.start, text.segment)
        said, beside = text.say(segment.start, segment.stop), request.beside(mention)
        if request.declines(mention) or beside & language.NEGATIONS:
            yield finding("maybe_declined", item=entry.label, words=said)
        sentence = text.around(mention.start, text.sentence)
        others = {text.segment[m.start] for m in request.mentions if m not in entry.mentions}
        upkeep = [
            text.words[place]
            for place in range(len(text.words))
            if text.words[place] in language.UPKEEP
            and stem(text.words[place]) not in own_words
            and (place in segment or text.segment[place] not in others)
            and (place in sentence or text.at(place - 1) in ("la", "le", "les", "l"))
        ]
        if upkeep and entry.parts:
            yield finding("maybe_upkeep", item=entry.label, words=upkeep[0])


def fitting(entries: Sequence[Entry], brief: Brief) -> Iterator[Finding]:
    said = brief.request.text.joined
    fits_it_alone = language.SELF_FITTING.search(said)
    fittable = {topic for job in brief.config.job for topic in needs(job)}
    for entry in entries:
        if entry.job:
            unclear = bool(fits_it_alone)
        else:
            could_be_fitted = entry.subjects & fittable or any(
                brief.request.beside(mention) & language.REPLACING for mention in entry.mentions
            )
            unclear = not fits_it_alone and bool(could_be_fitted or language.FITTED.search(said))
        if unclear:
            yield finding("fitting_unclear", item=entry.label)
    if language.OWN_PART.search(said) and any(entry.parts for entry in entries):
        yield finding("own_part")


def uncovered(entries: Sequence[Entry], brief: Brief) -> Iterator[Finding]:
    request, text = brief.request, brief.request.text
    covered = {subject for entry in entries for subject in entry.subjects}
    quoted_words = {word for entry in entries for word in _stems_of(entry)}
    for mention in request.mentions:
        kind, key = mention.subject
        # « roue » starts many labels, yet « Dévoilage d'une roue » accounts for it.
        if mention.subject in covered or (kind == "part" and stem(key) in quoted_words):
            continue
        yield finding("not_covered", words=text.say(mention.start, mention.end))
        for topic in needs(brief.config.jobs[key]) if kind == "job" else [Subject(kind, key)]:
            yield from refusals(brief.shortlist.blocked(topic))
    for said in _unknown_requests(brief, quoted_words):
        yield finding("not_covered", words=said)


def _unknown_requests(brief: Brief, quoted_words: set[str]) -> Iterator[str]:
    """« … et changer les rayons », in a workshop whose vocabulary has no spokes."""
    request, text = brief.request, brief.request.text
    known = {text.segment[place] for m in request.mentions for place in (m.start, m.end - 1)}
    fits = {place for match in request.fit_matches for place in range(match.start, match.end)}
    acting = language.REPLACING | language.DAMAGED | language.UPKEEP
    vague = language.COMMON | acting
    for number in sorted(set(text.segment) - known):
        segment = text.around(text.segment.index(number), text.segment)
        said = text.words[segment.start : segment.stop]
        things = [
            place
            for place in segment[1:]
            if text.words[place - 1] in language.ARTICLES
            and text.words[place].isalpha()
            and text.words[place] not in vague
            and place not in fits
        ]
        telling = set(said) - language.COMMON - language.REPLACING - language.DAMAGED
        if not things or not quoted_words.isdisjoint(map(stem, telling)):
            continue
        listed = said[0] in language.CONJUNCTIONS and set(said[: things[0] - segment.start]) <= (
            language.ARTICLES | language.CONJUNCTIONS | {"aussi", "also", "que"}
        )
        if listed or acting.intersection(said) or language.ALSO.intersection(said):
            yield " ".join(said)


def _stems_of(entry: Entry) -> set[str]:
    job_words = (entry.job.label, *entry.job.keywords) if entry.job else ()
    labels = (offer.label for offer, _ in entry.parts)
    return set(map(stem, words(" ".join((*job_words, *labels)))))
