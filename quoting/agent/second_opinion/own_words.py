"""All that the examples take from a workshop's configuration: the words that its pack lacks."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

from quoting.trades.examples import CATEGORY
from quoting.trades.packs import COMMON, pack_of
from quoting.workshop.configuration import Configuration
from quoting.workshop.sections import Job
from quoting.workshop.words import category_key, singular, words


class OwnWords(NamedTuple):
    phrases: dict[str, list[str]]  # by subject, those that ask for it
    neutral: list[str]  # those that ask for nothing, such as a machine's name or a size


def own_words(config: Configuration) -> OwnWords:
    pack = pack_of(config)
    known = pack.jobs if pack else {}
    added = [job for job in config.job if job.key not in known]
    every_job = [*known.values(), *added]
    phrases = {job.key: _phrases(job, every_job) for job in added}
    for job in config.job:
        if job.key in known:
            phrases[job.key] = [k for k in job.keywords if k not in known[job.key].keywords]

    described = [each["name"] for each in pack.starter["category"]] if pack else []
    covered = set(map(category_key, chain(described, *(job.needs for job in config.job))))
    for key, category in config.categories.items():
        if key not in covered:
            phrases[CATEGORY + key] = [category.name, key, *category.keywords]

    phrases = {subject: each for subject, each in phrases.items() if each}
    leading = {word for each in phrases.values() for phrase in each for word in _nouns(phrase)[:1]}
    neutral = [word for job in added for word in _nouns(job.label)[1:] if word not in leading]
    if not pack:
        neutral += [each[-1] for fit in config.fit for each in fit.values.values()]
        neutral += [each[0] for fit in config.fit for each in fit.values.values()]
    return OwnWords(phrases, sorted(set(neutral)))


def _phrases(job: Job, jobs: Sequence[Job]) -> list[str]:
    """Its keywords, the parts that only it needs, and what only its label says."""
    needed = Counter(category_key(name) for each in jobs for name in each.needs)
    parts = [key for key in map(category_key, job.needs) if needed[key] == 1]
    others = (each for each in jobs if each is not job)
    taken = set(_nouns(*chain.from_iterable((e.label, *e.needs, *e.keywords) for e in others)))
    telling = [word for word in _nouns(job.label) if word not in taken]
    # Beside keywords, only the first counts: a label's last word is often the machine.
    return [*job.keywords, *parts, *(telling[:1] if job.keywords else [job.label, *telling])]


def _nouns(*texts: str) -> list[str]:
    """The words that may belong to a trade, since no common example has them."""
    return [word for word in _long_words(texts) if word not in _common_words()]


def _long_words(texts: Iterable[str]) -> list[str]:
    found = dict.fromkeys(map(singular, words(" ".join(texts))))
    return [word for word in found if len(word) > 3 and word.isalpha()]


@cache
def _common_words() -> frozenset[str]:
    return frozenset(_long_words([COMMON.read("examples.tsv")]))
