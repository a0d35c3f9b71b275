"""A workshop's examples: its pack's, and the common ones filled in with its own words."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, cycle, islice

from quoting.agent.second_opinion.text import STEM_LETTERS
from quoting.trades.examples import CATEGORY, FOREIGN, Ask, Example
from quoting.trades.packs import COMMON, Pack, pack_of, trades
from quoting.workshop.configuration import Configuration
from quoting.workshop.sections import Job
from quoting.workshop.words import category_key, singular, words

Phrases = Mapping[str, Sequence[str]]  # by subject, the words that ask for it

# How many common examples are filled in for each subject, and for all together.
MOST_EACH, FEWEST_EACH, IN_ALL = 300, 40, 3000
FROM_EACH_OTHER_TRADE = 1500


def own_phrases(config: Configuration) -> dict[str, list[str]]:
    """All that the examples take from the configuration: the words that its pack lacks."""
    pack = pack_of(config)
    known = pack.jobs if pack else {}
    telling = _telling_words([*config.job, *(j for k, j in known.items() if k not in config.jobs)])
    phrases = {
        job.key: [each for each in job.keywords if each not in known[job.key].keywords]
        if job.key in known
        else [*job.keywords, *telling[job.key]]
        for job in config.job
    }
    described = [each["name"] for each in pack.starter["category"]] if pack else []
    covered = {category_key(name) for name in chain(described, *(j.needs for j in config.job))}
    for key, category in config.categories.items():
        if key not in covered:
            phrases[CATEGORY + key] = [category.name, key, *category.keywords]
    return {subject: each for subject, each in phrases.items() if each}


def examples_for(pack: Pack | None, own: Phrases) -> list[Example]:
    known: Phrases = {key: job.keywords for key, job in pack.jobs.items()} if pack else {}
    added = {subject: phrases for subject, phrases in own.items() if subject not in known}
    # To a pack, an added job is work that the workshop does not do, or is another job.
    taken = [_stems(phrase) for phrases in added.values() for phrase in phrases]
    examples = [
        example
        for example in (_of_the_trade(pack) if pack else _of_other_trades())
        if not any(map(_stems(example.text).issuperset, taken))
    ]
    filler = _Filler({**known, **own})
    for subject, phrases in known.items():
        examples += filler.filled(subject, phrases, len(filler.frames) // len(known))
    for subject, phrases in own.items():
        each = max(FEWEST_EACH, min(MOST_EACH, IN_ALL // len(own)))
        examples += filler.filled(subject, phrases, each if subject in added else 6 * len(phrases))
    return [*examples, *filler.without_a_job]


class _Filler:
    """Puts subjects' words into the common examples, whose jobs are `{a}` and `{b}`."""

    def __init__(self, phrases: Phrases) -> None:
        self._phrases, self._random = phrases, random.Random(0)
        common = COMMON.examples()
        self.without_a_job = [example for example in common if "{" not in example.text]
        self.frames = [example for example in common if "{" in example.text]
        self._random.shuffle(self.frames)
        self._next = cycle(self.frames)

    def filled(self, subject: str, phrases: Sequence[str], count: int) -> Iterator[Example]:
        others = [each for each in self._phrases if each != subject]
        for phrase in phrases:  # a keyword alone asks for its job
            yield Example(phrase, {subject: Ask()})
        for phrase, frame in zip(islice(cycle(phrases), count), self._next, strict=False):
            if "{b}" in frame.text and not others:
                continue
            other = self._random.choice(others) if others else subject
            slots = {"a": subject, "b": other}
            text = frame.text.replace("{a}", phrase)
            yield Example(
                text.replace("{b}", self._random.choice(self._phrases[other])),
                {slots[slot]: ask for slot, ask in frame.asks.items()},
                frozenset(slots[slot] for slot in frame.unwanted),
                frame.flags,
            )


def _telling_words(jobs: Sequence[Job]) -> dict[str, list[str]]:
    """By job, the words of its categories and its label that no other job has.

    Beside keywords, only a label's first such word counts: the last is often the machine.
    """
    common = {singular(word) for word in words(COMMON.read("examples.tsv"))}

    def words_of(*texts: str) -> list[str]:
        found = dict.fromkeys(map(singular, words(" ".join(texts))))
        return [word for word in found if len(word) > 3 and word.isalpha()]

    uses = Counter(word for job in jobs for word in words_of(job.label, *job.needs, *job.keywords))
    telling = {}
    for job in jobs:
        of_label = [word for word in words_of(job.label) if uses[word] == 1 and word not in common]
        of_parts = [word for word in words_of(*job.needs) if uses[word] == 1]
        telling[job.key] = [*of_parts, *(of_label[:1] if job.keywords else [job.label, *of_label])]
    return telling


def _of_the_trade(pack: Pack) -> list[Example]:
    def key(subject: str) -> str:
        return CATEGORY + category_key(subject) if subject.startswith(CATEGORY) else subject

    return [_renamed(example, key) for example in pack.examples()]


def _of_other_trades() -> list[Example]:
    """For a workshop with no pack. Customers of any trade refuse, count and complain alike."""
    return [
        _renamed(example, f"{FOREIGN}{pack.key} {{}}".format)
        for pack in trades().values()
        for example in random.Random(0).sample(pack.examples(), FROM_EACH_OTHER_TRADE)
    ]


def _renamed(example: Example, name: Callable[[str], str]) -> Example:
    asks = {name(subject): ask for subject, ask in example.asks.items()}
    return example._replace(asks=asks, unwanted=frozenset(map(name, example.unwanted)))


def _stems(text: str) -> frozenset[str]:
    return frozenset(singular(word)[:STEM_LETTERS] for word in words(text))
