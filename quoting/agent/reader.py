"""The built-in reader: jobs by keyword, parts by fit. It answers in tool calls, as a model."""

import json
from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from quoting.agent.brief import Brief
from quoting.agent.reading import language, phrases, stance
from quoting.agent.reading.labels import read_label
from quoting.agent.reading.mentions import Mention, Subject
from quoting.agent.reading.request import job_words
from quoting.agent.reading.unknown import unknown_qualities, unknown_requests
from quoting.agent.reading.wanted import Wanted, read_wanted
from quoting.agent.transcript import Call, Message, Reply, ToolSpec, Usage
from quoting.agent.verifier.caution import reasons_to_hold
from quoting.catalogue.lexicon import stem

FEW_WORDS = 4
_VAGUE = (phrases.WANTS_A_PRICE, phrases.FAULT, phrases.TROUBLE)
_PRECISE = (phrases.ASKS_OUR_TRADE, phrases.ASKS_FOR_ADVICE)


class Reader:
    name = ""

    def __init__(self, brief: Brief) -> None:
        self._brief = brief
        self._request = brief.request

    def estimate(self, transcript: Sequence[Message], tools: Sequence[ToolSpec]) -> Usage:
        return Usage(turns=1)

    def reply(
        self, transcript: Sequence[Message], tools: Sequence[ToolSpec], seconds: float
    ) -> Reply:
        with translation.override(settings.LANGUAGE_CODE):  # its notes are for staff
            rejected = transcript[-1].role == "tool"
            call = _hand_over(_("The verifier rejected my reading.")) if rejected else self._read()
        return Reply((call,))

    def _read(self) -> Call:
        if any(reasons_to_hold(self._request)):
            return _hand_over(_("This message calls for a person."))
        wanted = read_wanted(self._request, self._brief.config)
        if not wanted:
            return self._nothing_recognised()

        shortlist = self._brief.shortlist
        topics = [topic for each in wanted for topic in each.topics]
        if blocked := [offer.item for topic in topics for offer in shortlist.blocked(topic)]:
            return _hand_over(_("A part that the customer needs has no price."), blocked)
        if unseen := [each.job.label for each in wanted if each.job and each.job.inspect]:
            return _hand_over(_("“%s” is never priced unseen.") % unseen[0])
        if self._is_beyond_keywords(wanted):
            return _hand_over(_("This message calls for a person."))
        if lacking := [topic.key for topic in topics if not shortlist.has_a_match(topic)]:
            name = self._request.category_names.get(lacking[0], lacking[0])
            return _hand_over(_("I found no part that fits in “%s”.") % name)
        if question := self._settle_fit(topics):
            return question
        if any(map(self._is_of_another_kind, wanted)):
            return _hand_over(_("This message calls for a person."))
        return _call("submit_quote", jobs=list(map(self._entry, wanted)))

    def _is_of_another_kind(self, wanted: Wanted) -> bool:
        """« en cuir », where the best part on the shelf says no such thing."""
        request, mentions = self._request, wanted.mentions(self._request)
        known = set(map(stem, job_words(wanted.job) if wanted.job else ()))
        for topic in wanted.topics:
            offer = self._brief.shortlist.offers[topic][0]
            known |= read_label(offer.label, offer.category).stems
        return any(unknown_qualities(request, mentions, known))

    def _is_beyond_keywords(self, wanted: list[Wanted]) -> bool:
        """The words name a job, but what they ask is something else, or something more."""
        request = self._request
        known = {stem(word) for each in wanted if each.job for word in job_words(each.job)}
        return any(unknown.is_added for unknown in unknown_requests(request, known)) or any(
            self._wants_no_new_part(each.mentions(request), known) for each in wanted if each.topics
        )

    def _wants_no_new_part(self, mentions: list[Mention], known: set[str]) -> bool:
        request = self._request
        pieces = [stance.piece_of(request, mention) for mention in mentions]
        is_upkeep = stance.upkeep(request, mentions) and language.REPLACING.isdisjoint(
            request.text.words
        )
        return bool(
            is_upkeep
            or stance.brings_own_part(request, mentions)
            or any(piece and stem(piece) not in known for piece in pieces)
            or phrases.SOAKED.search(request.text.joined)
            or any(phrases.PUT_OFF.search(request.text.segment_of(m.start)) for m in mentions)
        )

    def _nothing_recognised(self) -> Call:
        text = self._request.text
        # Asking for a description would only have the customer repeat these.
        is_precise = not language.CHANGING.isdisjoint(text.words) or any(
            wording.search(text.joined) for wording in _PRECISE
        )
        is_vague = (
            len(text.words) <= FEW_WORDS
            or any(wording.search(text.joined) for wording in _VAGUE)
            or not language.NOISES.isdisjoint(text.words)
        ) and not is_precise
        if is_vague and "description" not in self._brief.conversation.asked:
            return _call("ask_customer", questions=["description"])
        return _hand_over(_("I recognised no job and no part in this message."))

    def _settle_fit(self, topics: list[Subject]) -> Call | None:
        fits, offers = self._brief.catalogue.fits, self._brief.shortlist.offers
        required = dict.fromkeys(
            fit.key
            for topic in topics
            for fit in fits.for_category(offers[topic][0].category_key)
            if fit.required
        )
        stated = self._request.stated
        unlisted = {match.fit for match in self._request.fit.unlisted}
        unsettled = [key for key in required if len(stated.get(key, ())) != 1]
        for key in unsettled:
            # Asking would not help with two values, one that we lack, or someone who cannot tell.
            if key in stated or key in unlisted or key in self._brief.conversation.asked:
                return _hand_over(_("I could not settle “%s” from the customer's words.") % key)
        return _call("ask_customer", questions=unsettled) if unsettled else None

    def _entry(self, wanted: Wanted) -> dict[str, Any]:
        request, mention = self._request, wanted.mention
        quantity = wanted.quantity(request)
        offers = self._brief.shortlist.offers
        return {
            "job": wanted.job.key if wanted.job else None,
            "quantity": quantity,
            "evidence": request.text.quote(mention.start, mention.end),
            "parts": [{"item": offers[t][0].item, "quantity": quantity} for t in wanted.topics],
        }


def _call(name: str, **arguments: object) -> Call:
    return Call(name, json.dumps(arguments, ensure_ascii=False))


def _hand_over(reason: str, items: Sequence[str] = ()) -> Call:
    return _call("hand_over", reason=reason, items=items[:30], note="")
