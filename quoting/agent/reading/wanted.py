"""The likeliest reading of a request: which jobs and kinds of part, and how many."""

from typing import NamedTuple

from quoting.agent.reading import asides, language, phrases, stance
from quoting.agent.reading.mentions import Mention, Subject, needs
from quoting.agent.reading.request import Request
from quoting.workshop.configuration import Configuration
from quoting.workshop.sections import Job


class Wanted(NamedTuple):
    job: Job | None
    topics: list[Subject]
    mention: Mention

    def mentions(self, request: Request) -> list[Mention]:
        return request.about({self.mention.subject, *self.topics})

    def quantity(self, request: Request) -> int:
        mentions = self.mentions(request)
        is_plural = (
            self.job and self.job.max_quantity > 1 and request.in_the_plural(mentions, self.job)
        )
        return request.counts.likeliest(mentions) or (2 if is_plural else 1)


def read_wanted(request: Request, config: Configuration) -> list[Wanted]:
    """Jobs by their keywords; then whatever else is asked for apart from them."""
    asked = [
        mention
        for mention in request.mentions
        if not stance.declines(request, mention)
        and not asides.is_a_side_question(request, mention)
        and not (request.names_a_thing(mention) and stance.is_only_a_place(request, mention))
    ]
    wanted: list[Wanted] = []
    for mention in sorted(asked, key=_weight):
        each = _meaning(mention, request, config)
        if each.topics and stance.wants_it_unfitted(request, [mention]):
            each = each._replace(job=None)
        if not wanted or _adds_to(wanted, each, request):
            wanted.append(each)
    return sorted(wanted, key=lambda each: each.mention.start)


def _weight(mention: Mention) -> tuple[int, bool]:
    return ("job", "category", "part").index(mention.subject.kind), not mention.sure


def _meaning(mention: Mention, request: Request, config: Configuration) -> Wanted:
    subject = mention.subject
    if subject.kind == "job":
        job: Job | None = config.jobs[subject.key]
    else:
        job = next((job for job in config.job if needs(job) == [subject]), None)
    if request.names_a_thing(mention):
        job = _upkeep_job(mention, request, config) or job
    return Wanted(job, needs(job) if job else [subject], mention)


def _upkeep_job(mention: Mention, request: Request, config: Configuration) -> Job | None:
    """« régler le dérailleur » is the one job that the owner words with « régler », if any."""
    verbs = request.beside(mention) & language.UPKEEP
    keys = {key for verb in verbs for key in request.vocabulary.jobs_worded_with(verb)}
    jobs = [config.jobs[key] for key in keys if not config.jobs[key].needs]
    return jobs[0] if len(jobs) == 1 else None


def _adds_to(wanted: list[Wanted], each: Wanted, request: Request) -> bool:
    text, mention = request.text, each.mention
    if any(
        (each.job, each.topics) == (other.job, other.topics) or mention.subject in other.topics
        for other in wanted
    ):
        return False
    if mention.subject.kind == "job" and mention.sure:
        return True
    if any(text.segment[mention.start] == text.segment[other.mention.start] for other in wanted):
        return False
    return mention.subject.kind == "job" or (
        mention.subject.kind == "category" and _is_asked_for(mention, request)
    )


def _is_asked_for(mention: Mention, request: Request) -> bool:
    """Unlike the tyres in « J'ai crevé. Ce sont des pneus de 26 pouces »."""
    text, beside = request.text, request.beside(mention)
    return bool(
        beside & (language.WANTING_ANOTHER | language.CONJUNCTIONS | language.ALSO)
        or text.preceding(mention.start) in language.INDEFINITES - {"des"}
        or text.around(mention.start, text.segment).start in text.list_items
        or phrases.WANTED_BEFORE.search(text.before(mention.start))
        or beside <= language.ARTICLES
    )
