"""Did the customer ask for each thing on the quote?"""

from collections.abc import Iterator, Sequence

from quoting.agent.brief import Brief
from quoting.agent.findings import Finding, finding
from quoting.agent.reading import language
from quoting.agent.reading.mentions import Mention, Subject
from quoting.agent.reading.request import Request
from quoting.agent.shortlist import needs, topics_of
from quoting.agent.verifier.entries import Entry
from quoting.catalogue.lexicon import stem


def unsupported(entries: Sequence[Entry], brief: Brief) -> Iterator[Finding]:
    for entry in entries:
        # A part sold alone answers for itself; it cannot shelter behind its neighbour's name.
        claims = {entry.label: entry.subjects}
        if not entry.job:
            claims = {offer.label: set(topics_of(offer)) for offer, _ in entry.parts}
        for label, subjects in claims.items():
            if not _cited(entry, subjects, brief):
                yield finding("weak_evidence", item=label, evidence=entry.evidence)
        if entry.job and entry.mentions and not _asked_for(entry, brief.request):
            said = brief.request.text.segment_of(entry.mentions[0].start)
            yield finding("maybe_other_work", item=entry.label, words=said)


def _cited(entry: Entry, subjects: set[Subject], brief: Brief) -> bool:
    """The evidence holds a whole mention, or the word in one that names the part."""
    singulars = brief.request.text.singulars
    cited = {place for span in entry.evidence_spans for place in span}
    for mention in brief.request.about(subjects):
        # « câble » alone names neither the brake cable nor the gear cable.
        kinds = {offer.category_key for offer in brief.shortlist.offers.get(mention.subject, ())}
        places = range(mention.start, mention.end)
        naming = {place for place in places if Subject("part", singulars[place]) in subjects}
        if mention.exact and len(kinds) <= 1 and (cited.issuperset(places) or cited & naming):
            return True
    return False


def _asked_for(entry: Entry, request: Request) -> bool:
    """Without one of the job's keywords, naming a part is not yet asking for a new one."""
    if any(mention.subject.kind == "job" for mention in entry.mentions):
        return True
    text = request.text
    other_jobs = {text.segment[m.start] for m in request.mentions if m.subject.kind == "job"}
    # In « mon pneu est crevé », the tyre is only where the puncture is.
    alone = [mention for mention in entry.mentions if text.segment[mention.start] not in other_jobs]
    sentences = {text.sentence[mention.start] for mention in alone}
    said = {text.words[p] for p in request.context(alone) if text.sentence[p] in sentences}
    return bool(said & language.WANTING_ANOTHER) or any(
        text.preceding(mention.start) in language.INDEFINITES for mention in alone
    )


def misread(entries: Sequence[Entry], brief: Brief) -> Iterator[Finding]:
    """The keyword is there, but the words around it say something else."""
    request, text = brief.request, brief.request.text
    for entry in entries:
        for mention in entry.mentions:
            if request.declines(mention) or request.beside(mention) & language.NEGATIONS:
                said = text.segment_of(mention.start)
                yield finding("maybe_declined", item=entry.label, words=said)
            if entry.parts and (said := _piece_of(mention, entry, request)):
                yield finding("maybe_other_work", item=entry.label, words=said)
            if entry.parts and language.BOUGHT_BEFORE.search(text.before(mention.start)):
                yield finding("own_part")
        sentences = {text.sentence[mention.start] for mention in entry.mentions}
        for place in request.context(entry.mentions) if entry.parts else ():
            word = text.words[place]
            is_about_it = text.sentence[place] in sentences or text.at(place - 1) in language.IT
            if word in language.UPKEEP and is_about_it and stem(word) not in entry.stems:
                yield finding("maybe_other_work", item=entry.label, words=word)


def _piece_of(mention: Mention, entry: Entry, request: Request) -> str:
    """A « tige de selle » is not a saddle."""
    whole = language.NOUN_OF.search(request.text.before(mention.start))
    names_the_part = Subject("part", request.text.singulars[mention.start]) in entry.subjects
    if not (whole and names_the_part):
        return ""
    if whole[1] in language.OF_THE_SAME_THING or stem(whole[1]) in entry.stems:
        return ""
    return f"{whole[0]} {request.text.say(mention.start, mention.end)}"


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
