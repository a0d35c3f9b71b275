"""What the customer means by naming something: it may be fine, or only where the trouble is."""

from collections.abc import Collection

from quoting.agent.reading import language, phrases
from quoting.agent.reading.mentions import Mention
from quoting.agent.reading.request import Request
from quoting.agent.reading.text import NEARBY
from quoting.catalogue.fit import FitMatch

_TAKING_UP = language.WANTING_ANOTHER | language.SYMPTOMS | language.ALSO | language.REFERRING_BACK


def declines(request: Request, span: Mention | FitMatch) -> bool:
    text = request.text
    return bool(
        phrases.DECLINED_BEFORE.search(text.before(span.start))
        or phrases.DECLINED_AFTER.match(text.after(span.end))
    )


def may_decline(request: Request, mention: Mention) -> bool:
    """Any negation or condition beside it, other than saying that it does not work."""
    text = request.text
    said = phrases.FAULT.sub("", text.segment_of(mention.start))
    own = set(text.words[mention.start : mention.end])
    return (
        declines(request, mention)
        or not (language.NEGATIONS - own).isdisjoint(said.split())
        or bool(phrases.PUT_OFF.search(said))
    )


def rules_out(request: Request, mention: Mention) -> bool:
    """Beyond doubt, unlike « je n'ai pas de béquille » or « le pneu est bon, mais il frotte »."""
    text = request.text
    before, after = text.before(mention.start), text.after(mention.end)
    rest = text.around(mention.start, text.segment).stop
    following = next((m.start for m in request.mentions_from(rest)), rest + NEARBY)
    afterthought = text.say(rest, following)
    is_refused = phrases.RULED_OUT_BEFORE.search(before) or (
        phrases.WITHOUT.fullmatch(before) and phrases.ONLY.search(afterthought)
    )
    is_out = (
        (is_refused and phrases.NOTHING_MORE.fullmatch(after))
        or phrases.FINE.fullmatch(after)
        or (phrases.NEITHER_BEFORE.search(before) and _needs_no_work(request, mention))
        or (_is_only_recalled(before, after) and _is_calm(before, after, afterthought))
    )
    return bool(is_out) and not (
        request.counts.sides([mention]) or phrases.RESERVATION.search(afterthought)
    )


def _needs_no_work(request: Request, mention: Mention) -> bool:
    clause = request.text.around(mention.start, request.text.clause)
    return bool(phrases.NEEDS_NO_WORK.search(request.text.say(mention.end, clause.stop)))


def _is_only_recalled(before: str, after: str) -> bool:
    """It has been seen to, or something else rubs against it."""
    return bool(
        phrases.DONE_BEFORE.search(before)
        or phrases.DONE_AFTER.match(after)
        or phrases.TOUCHED_BEFORE.search(before)
    )


def _is_calm(before: str, after: str, afterthought: str) -> bool:
    """Nothing that follows takes it up again. A repair that is old may be due again."""
    said = f"{phrases.DONE_AFTER.sub('', after)} {afterthought}"
    return _TAKING_UP.isdisjoint(said.split()) and not (
        phrases.FAULT.search(said)
        or phrases.PERSONAL_IL.search(said)
        or phrases.YEARS.search(f"{before} {said}")
    )


def is_only_a_place(request: Request, mention: Mention) -> bool:
    """« coincée derrière la selle », or the tyre in « mon pneu est crevé »."""
    return bool(phrases.PLACE_BEFORE.search(request.text.before(mention.start))) or any(
        is_the_site_of(request, mention, other) for other in request.mentions_from(mention.end)
    )


def is_the_site_of(request: Request, mention: Mention, trouble: Mention) -> bool:
    text = request.text
    return (
        trouble.subject.kind == "job"
        and trouble.start >= mention.end
        and text.segment[trouble.start] == text.segment[mention.start]
        and mention.subject.kind != "job"
        and request.vocabulary.is_a_state(text.words[trouble.start])
        and language.FILLERS.issuperset(text.words[mention.end : trouble.start])
        and request.beside(mention).isdisjoint(language.WANTING_ANOTHER)
    )


def piece_of(request: Request, mention: Mention) -> str:
    """The piece, if the customer speaks of one: a « tige de selle » is not a saddle."""
    whole = phrases.NOUN_OF.search(request.text.before(mention.start))
    if not whole or whole[1] in language.OF_THE_SAME_THING:
        return ""
    return whole[1] if request.vocabulary.is_a_thing(request.text.singulars[mention.start]) else ""


def compound_of(request: Request, mention: Mention) -> str:
    """The first half of « un couvre-selle »."""
    text, place = request.text, mention.start - 1
    word = text.preceding(mention.start)
    is_first_half = (
        request.names_a_thing(mention)
        and text.preceding(place) in language.ARTICLES
        and language.is_telling(word)
        and not request.vocabulary.fit_speller.meanings(word)
    )
    return word if is_first_half else ""


def wants_it_unfitted(request: Request, mentions: Collection[Mention]) -> bool:
    """« je la monte moi-même », or « une chaîne toute seule »."""
    text = request.text
    return bool(phrases.SELF_FITTING.search(text.joined)) or any(
        request.names_a_thing(mention)
        and text.preceding(mention.start) in language.INDEFINITES
        and phrases.ALONE_AFTER.match(text.after(mention.end))
        and request.beside(mention).isdisjoint(language.REPLACING | language.SYMPTOMS)
        for mention in mentions
    )


def upkeep(request: Request, mentions: Collection[Mention]) -> list[str]:
    """The words that ask to clean or adjust these, rather than to replace them."""
    text = request.text
    sentences = {text.sentence[mention.start] for mention in mentions}
    return [
        text.words[place]
        for place in request.context(mentions)
        if text.words[place] in language.UPKEEP
        and (text.sentence[place] in sentences or text.at(place - 1) in language.IT)
    ]


def brings_own_part(request: Request, mentions: Collection[Mention]) -> bool:
    text = request.text
    return bool(phrases.OWN_PART.search(text.joined)) or any(
        phrases.BOUGHT_BEFORE.search(text.before(mention.start))
        for mention in mentions
        if request.vocabulary.is_a_thing(text.singulars[mention.start])
    )
