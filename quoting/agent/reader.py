"""The built-in reader: jobs by keyword, parts by fit. It answers in tool calls, as a model."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from quoting.agent.brief import Brief
from quoting.agent.reading import language
from quoting.agent.reading.mentions import Mention, Subject
from quoting.agent.shortlist import needs
from quoting.agent.transcript import Call, Message, Reply, ToolSpec, Usage
from quoting.agent.verifier.caution import reasons_to_hold
from quoting.workshop.sections import Job

FEW_WORDS = 4


class Wanted(NamedTuple):
    job: Job | None
    topics: list[Subject]
    mention: Mention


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
        wanted = self._wanted()
        if not wanted:
            return self._nothing_recognised()

        shortlist = self._brief.shortlist
        topics = [topic for each in wanted for topic in each.topics]
        if blocked := [offer.item for topic in topics for offer in shortlist.blocked(topic)]:
            return _hand_over(_("A part that the customer needs has no price."), blocked)
        if unseen := [each.job.label for each in wanted if each.job and each.job.inspect]:
            return _hand_over(_("“%s” is never priced unseen.") % unseen[0])
        if lacking := [topic.key for topic in topics if not shortlist.offers.get(topic)]:
            name = self._request.category_names.get(lacking[0], lacking[0])
            return _hand_over(_("I found no part that fits in “%s”.") % name)
        return self._settle_fit(topics) or _call(
            "submit_quote", jobs=list(map(self._entry, wanted))
        )

    def _wanted(self) -> list[Wanted]:
        """Jobs by their keywords; then whatever else is named apart from them."""
        request, segment = self._request, self._request.text.segment
        asked = [mention for mention in request.mentions if not request.declines(mention)]
        fits_it_alone = language.SELF_FITTING.search(request.text.joined)
        wanted: list[Wanted] = []
        for kind in ("job", "category", "part"):
            for mention in (mention for mention in asked if mention.subject.kind == kind):
                each = self._meaning(mention)
                if each.topics and fits_it_alone:
                    each = each._replace(job=None)
                known = any(
                    (each.job, each.topics) == (other.job, other.topics)
                    or mention.subject in other.topics
                    # In « mon pneu est crevé » the tyre is only where the puncture is.
                    or (kind != "job" and segment[mention.start] == segment[other.mention.start])
                    for other in wanted
                )
                if not known and not (kind == "part" and wanted):
                    wanted.append(each)
        return sorted(wanted, key=lambda each: each.mention.start)

    def _meaning(self, mention: Mention) -> Wanted:
        config, subject = self._brief.config, mention.subject
        if subject.kind == "job":
            job: Job | None = config.jobs[subject.key]
        else:
            job = next((job for job in config.job if needs(job) == [subject]), None)
        return Wanted(job, needs(job) if job else [subject], mention)

    def _nothing_recognised(self) -> Call:
        text = self._request.text
        is_vague = language.WANTS_A_PRICE.search(text.joined) or len(text.words) <= FEW_WORDS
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
        unsettled = [key for key in required if len(stated.get(key, ())) != 1]
        for key in unsettled:
            # Asking again would not help with two values, or with someone who does not know.
            if key in stated or key in self._brief.conversation.asked:
                return _hand_over(_("I could not settle “%s” from the customer's words.") % key)
        return _call("ask_customer", questions=unsettled) if unsettled else None

    def _entry(self, wanted: Wanted) -> dict[str, Any]:
        request, mention = self._request, wanted.mention
        counts = request.counts.stated(request.about({mention.subject, *wanted.topics}))
        quantity = counts.pop() if len(counts) == 1 else 1
        offers = self._brief.shortlist.offers
        return {
            "job": wanted.job.key if wanted.job else None,
            "quantity": quantity,
            "evidence": request.text.say(mention.start, mention.end),
            "parts": [{"item": offers[t][0].item, "quantity": quantity} for t in wanted.topics],
        }


def _call(name: str, **arguments: object) -> Call:
    return Call(name, json.dumps(arguments, ensure_ascii=False))


def _hand_over(reason: str, items: Sequence[str] = ()) -> Call:
    return _call("hand_over", reason=reason, items=items[:30], note="")
