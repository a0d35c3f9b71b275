"""What code finds before the first call, so that an ordinary request needs no second one."""

from decimal import Decimal

from quoting.agent.reading import language
from quoting.agent.reading.mentions import Mention, Subject
from quoting.agent.reading.request import Request
from quoting.agent.reading.sizes import misfits
from quoting.catalogue import search
from quoting.catalogue.catalogue import Catalogue
from quoting.catalogue.lexicon import category_term, head, head_term, stem
from quoting.catalogue.offers import Offer, Stocked
from quoting.pricing.parts import PartPrice
from quoting.workshop.configuration import Configuration
from quoting.workshop.sections import Job
from quoting.workshop.words import category_key, words

MAX_JOBS = 40
MAX_TOPICS = 10
PER_TOPIC = 6


def needs(job: Job) -> list[Subject]:
    return [Subject("category", category_key(name)) for name in job.needs]


def topics_behind(subject: Subject, config: Configuration) -> list[Subject]:
    """The kinds of part that speaking of this job, category or part calls for."""
    return needs(config.jobs[subject.key]) if subject.kind == "job" else [subject]


def topics_of(offer: Offer) -> list[Subject]:
    return [Subject("category", offer.category_key), Subject("part", head(words(offer.label)))]


def is_typical(label: str, category: str) -> bool:
    """« Chaîne 9V » is a chain; « Attache rapide de chaîne » is only filed with them."""
    return head(words(label)) in category_key(category).split()


def clashes(label: str, request: Request, mentions: list[Mention]) -> bool:
    """The label has another size or side than the message, or something that it turns down."""
    sides, unwanted = request.counts.sides(mentions), set(map(stem, request.details(mentions)[1]))
    if not (sides or unwanted or request.sizes):
        return False
    labelled = words(label)
    its_sides = {language.SIDES[word] for word in labelled if word in language.SIDES}
    return (
        misfits(request.sizes, label)
        or bool(sides and its_sides and sides.isdisjoint(its_sides))
        or not unwanted.isdisjoint(map(stem, labelled))
    )


class Shortlist:
    """The jobs, and for each category or part that the request touches, the likeliest offers."""

    def __init__(self, request: Request, catalogue: Catalogue) -> None:
        self._request, self._catalogue = request, catalogue
        jobs = catalogue.config.jobs
        named = [jobs[m.subject.key] for m in request.mentions if m.subject.kind == "job"]
        self._mentions: dict[Subject, list[Mention]] = {}
        for mention in sorted(request.mentions, key=lambda m: m.subject.kind == "part"):
            for topic in topics_behind(mention.subject, catalogue.config):
                self._mentions.setdefault(topic, []).append(mention)

        # With only symptoms to go on, a stated fit is the best hint of the parts in question.
        hinted = [
            Subject("category", category_key(name))
            for key in request.stated
            for name in catalogue.config.fits[key].categories
        ]
        topics = list(self._mentions or dict.fromkeys(hinted))[:MAX_TOPICS]
        self.offers = {topic: self._best(topic) for topic in topics}
        likely_first = sorted(
            jobs.values(), key=lambda job: (job not in named, set(topics).isdisjoint(needs(job)))
        )
        self.jobs = likely_first[:MAX_JOBS]
        self.jobs_left_out = likely_first[MAX_JOBS:]

    def all_offers(self) -> list[Offer]:
        return list({o.item: o for offers in self.offers.values() for o in offers}.values())

    def echoes(self, topic: Subject, label: str) -> set[str]:
        """The customer's details about this topic that the label repeats."""
        stems = set(map(stem, words(label)))
        details = self._request.details(self._mentions.get(topic, []))[0]
        return {word for word in details if stem(word) in stems}

    def blocked(self, topic: Subject) -> list[Offer]:
        """The refused parts that the customer wants, when nothing that sells matches as well."""
        offers = self.offers.get(topic, [])
        if topic not in self._mentions or not offers or not offers[0].refusal:
            return []
        best = self.echoes(topic, offers[0].label)
        return [o for o in offers if o.refusal and self.echoes(topic, o.label) == best][:3]

    def _best(self, topic: Subject) -> list[Offer]:
        request, fits = self._request, self._catalogue.fits
        mentions = self._mentions.get(topic, [])
        details = set(map(stem, request.details(mentions)[0]))
        wants_used = request.wants_second_hand(mentions)

        def closeness(part: Stocked) -> tuple[int, ...] | None:
            """None for a part that contradicts the customer."""
            label, category = part.row.label, category_key(part.row.category)
            if fits.contradictions(category, label, request.stated):
                return None
            asked = {fit.key for fit in fits.for_category(category)}
            unconfirmed = (asked & request.stated.keys()) - fits.values_in(label).keys()
            return (
                len(unconfirmed) + clashes(label, request, mentions),
                part.row.used != wants_used,
                -len(details.intersection(map(stem, words(label)))),
                not is_typical(label, category),
            )

        found = self._fetch(topic, mentions) + self._ask_live(topic)
        ranks = {part.item: rank for part in found if (rank := closeness(part))}
        fitting = [part for part in found if part.item in ranks]
        fitting.sort(key=lambda part: (ranks[part.item], part.row.unit_price or 0, part.item))
        # Pricing is the slow step, so it stops once enough of the closest and cheapest can be sold.
        offers: list[Offer] = []
        for part in fitting:
            offers += self._catalogue.priced([part])
            if sum(not offer.refusal for offer in offers) == 2 * PER_TOPIC:
                break
        return sorted(offers, key=lambda o: (ranks[o.item], _cost(o), o.item))[:PER_TOPIC]

    def _ask_live(self, topic: Subject) -> list[Stocked]:
        if topic.kind != "category":
            return []
        name = self._request.category_names[topic.key]
        first, *others = name.split()
        answer = self._catalogue.shelf.consult(" ".join((first.removesuffix("s"), *others)), name)
        return [part for part in answer if category_key(part.row.category) == topic.key]

    def _fetch(self, topic: Subject, mentions: list[Mention]) -> list[Stocked]:
        shelf, fits, stated = self._catalogue.shelf, self._catalogue.fits, self._request.stated
        is_category = topic.kind == "category"
        on_topic = (category_term(topic.key) if is_category else head_term(topic.key),)
        parts = shelf.matching([on_topic], search.FIELD)
        if len(parts) < search.FIELD:
            return parts

        # Too many to read them all, so the index narrows by fit, then by the rarest details.
        relevant = [fit for fit in fits.for_category(topic.key) if fit.key in stated]
        wish = {fit.key: search.fit_wish(fits, fit.key, stated[fit.key]) for fit in relevant}
        must = [on_topic, *(wish[fit.key] for fit in relevant if fit.required)]
        details = sorted(filter(shelf.lexicon.holds, self._request.details(mentions)[0]))
        details.sort(key=shelf.lexicon.frequency)
        wishes = [wish[fit.key] for fit in relevant if not fit.required]
        wishes += [(stem(word),) for word in details if shelf.matching([*must, (stem(word),)], 1)]
        found = search.gather(shelf, must, wishes[: search.MAX_WISHES], PER_TOPIC)
        if len(found) < PER_TOPIC:
            found += shelf.matching(must, search.FIELD) or parts
        return list({part.item: part for part in found}.values())


def _cost(offer: Offer) -> Decimal:
    return offer.price.unit_price if isinstance(offer.price, PartPrice) else Decimal("Infinity")
