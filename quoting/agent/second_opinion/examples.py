"""A workshop's examples: its pack's, and the common ones filled in with its own words."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import cycle, islice

from quoting.agent.second_opinion.own_words import OwnWords
from quoting.agent.second_opinion.text import STEM_LETTERS
from quoting.trades.examples import CATEGORY, FOREIGN, Ask, Example
from quoting.trades.packs import COMMON, Pack, trades
from quoting.workshop.words import category_key, singular, words

Phrases = Mapping[str, Sequence[str]]  # by subject

# How many common examples are filled in for each added subject, and for all of them together.
MOST_EACH, FEWEST_EACH, IN_ALL = 300, 40, 3000
FOR_AN_ADDED_KEYWORD = 8  # of a job that the pack knows
FROM_EACH_OTHER_TRADE = 1500
JOINED, SHORT = 1500, 60  # how many pairs, of examples of at most this many characters
_JOINTS = (". ", ". ", ", ")
_LINKS = ("sur ma", "de ma", "pour mon", ",", ".")
_FILLERS = ("est", "de la", "a l'air", "qui est", "de mon")


def examples_for(pack: Pack | None, own: OwnWords) -> list[Example]:
    known: Phrases = {key: job.keywords for key, job in pack.jobs.items()} if pack else {}
    added = {subject: phrases for subject, phrases in own.phrases.items() if subject not in known}
    # To a pack, an added job is work that the workshop does not do, or is another job.
    taken = [_stems(phrase) for phrases in added.values() for phrase in phrases]
    taken += [] if pack else list(map(_stems, own.neutral))
    examples = [
        example
        for example in (_of_the_trade(pack) if pack else _of_other_trades())
        if not any(map(_stems(example.text).issuperset, taken))
    ]

    filler = _Filler({**own.phrases, **known}, own.neutral)
    for subject, phrases in known.items():
        examples += filler.filled(subject, phrases, len(filler.frames) // len(known))
    each = max(FEWEST_EACH, min(MOST_EACH, IN_ALL // (len(added) or 1)))
    for subject, phrases in own.phrases.items():
        count = each if subject in added else FOR_AN_ADDED_KEYWORD * len(phrases)
        examples += filler.filled(subject, phrases, count)
    examples += _joined(examples)
    return [*examples, *filler.without_a_job()]


def _joined(examples: Sequence[Example]) -> list[Example]:
    """Pairs of short examples as one message, since people ask for one job and decline another."""
    chance = random.Random(0)
    short = [each for each in examples if len(each.text) <= SHORT and "\n" not in each.text]
    asking = [each for each in short if each.asks and not each.flags]
    declining = [each for each in short if each.unwanted and each.flags == {"other"}]
    joined = []
    for number in range(min(JOINED, len(asking), 10 * len(declining))):
        pair = [chance.choice(asking), chance.choice(declining if number % 2 else asking)]
        chance.shuffle(pair)
        one, other = pair
        if {*one.asks, *one.unwanted}.isdisjoint({*other.asks, *other.unwanted}):
            text = one.text.rstrip(".") + chance.choice(_JOINTS) + other.text
            joined.append(Example(text, {**one.asks, **other.asks}, one.unwanted | other.unwanted))
    return joined


class _Filler:
    """Puts subjects' words into the common examples, whose jobs are `{a}` and `{b}`."""

    def __init__(self, phrases: Phrases, neutral: Sequence[str]) -> None:
        self._phrases, self._neutral, self._random = phrases, neutral, random.Random(0)
        self._common = COMMON.examples()
        self.frames = [example for example in self._common if "{" in example.text]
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
            text = frame.text.replace("{a}", self._loosened(phrase))
            text = text.replace("{b}", self._random.choice(self._phrases[other]))
            example = frame._replace(text=self._with_neutral_words(text))
            yield _renamed(example, {"a": subject, "b": other}.__getitem__)

    def without_a_job(self) -> Iterator[Example]:
        for example in self._common:
            if "{" not in example.text:
                yield example._replace(text=self._with_neutral_words(example.text))

    def _loosened(self, phrase: str) -> str:
        """Customers who mean « lame tordue » write « la lame est tordue »."""
        first, *rest = phrase.split()
        if not rest or self._random.random() < 0.5:
            return phrase
        ends = self._random.sample([first, rest[-1]], 2)
        return f" {self._random.choice(_FILLERS)} ".join(ends)

    def _with_neutral_words(self, text: str) -> str:
        pieces = text.split(" ")
        for word in self._random.sample(self._neutral, min(len(self._neutral), 2)):
            if self._random.random() < 0.5:
                place = self._random.choice((0, len(pieces)))
                pieces.insert(place, f"{self._random.choice(_LINKS)} {word}")
        return " ".join(pieces)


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
