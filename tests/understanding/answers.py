"""A case's right answer, and the wrong ones that a hasty reader might give.

Wrong answers are made from the label and the price lists alone, so that the code under test has no
say in them. Each cites the whole message, the evidence that is hardest to object to.
"""

import random
from collections import Counter
from typing import NamedTuple

from quoting.flows.evaluation.cases import pair_up
from quoting.workshop.words import singular, words
from tests.support.scripts import entry

PARTS_TRIED = 3
ANY_JOB = {"change", "casse"}  # words that point to no job in particular


class Choice(NamedTuple):
    job: str | None
    item: str | None
    quantity: int = 1


class Line(NamedTuple):
    item: str
    quantity: int


def right_answer(case, config):
    choices = []
    for line in case.expect.lines:
        item, quantity = line.any_of[0], int(line.quantity)
        last = choices[-1] if choices else None
        if item in config.jobs:
            choices.append(Choice(item, None, quantity))
        elif last and not last.item and config.jobs[last.job].needs:
            choices[-1] = last._replace(item=item)
        else:
            choices.append(Choice(None, item, quantity))
    return choices


def as_entries(choices, case):
    return [
        entry(job, case.message, *filter(None, [item]), quantity=quantity)
        for job, item, quantity in choices
    ]


class WrongAnswers:
    def __init__(self, shop):
        self._shop = shop
        self._words = {i: _telling(row.label) for i, row in (shop.listed | shop.decoys).items()}
        self._listed, self._decoys = _by_category(shop.listed), _by_category(shop.decoys)

    def to(self, case):
        """Pairs of a kind of mistake and an answer."""
        found = {tuple(answer): kind for kind, answer in self._mistakes(case) if answer}
        return [
            (kind, answer)
            for answer, kind in found.items()
            if not pair_up(case.expect.lines, _lines(answer))
        ]

    def _mistakes(self, case):
        right, said = right_answer(case, self._shop.config), _telling(case.message)
        tempting = self._tempting(case, said)
        for place, choice in enumerate(right):
            others = right[:place] + right[place + 1 :]
            yield "job left out", others
            for quantity in {1, choice.quantity - 1, choice.quantity + 1} - {0}:
                yield "another count", [*others, choice._replace(quantity=quantity)]
            for item in self._resembling(choice.item):
                yield "another part", [*others, choice._replace(item=item)]
            if choice.job and choice.item:
                yield "another job", [*others, choice._replace(job=None)]
            for rival in tempting:
                if rival.job not in [each.job for each in right]:
                    yield "another job", [*others, rival._replace(quantity=choice.quantity)]
        for extra in tempting:
            yield "job added" if right else "no quote was due", [*right, extra]

    def _tempting(self, case, said):
        """The jobs that share a word with the message, or else any one, with their parts."""
        jobs = [job for job in self._shop.config.job if not job.inspect]
        near = [job for job in jobs if _shares_a_word(said, " ".join((job.key, *job.keywords)))]
        return [
            Choice(job.key, item)
            for job in near or [random.Random(case.id).choice(jobs)]
            for item in (self._closest(self._listed[job.needs[0]], said) if job.needs else [None])
        ]

    def _resembling(self, item):
        if not item:
            return []
        category, label = self._shop.listed[item].category, self._words[item]
        rivals = [other for other in self._listed[category] if other != item]
        decoys = self._decoys.get(category, [])
        sample = random.Random(item).sample(decoys, min(len(decoys), 40))
        return self._closest(rivals, label) + self._closest(sample, label)

    def _closest(self, items, said):
        return sorted(items, key=lambda item: -len(self._words[item] & said))[:PARTS_TRIED]


def _lines(choices):
    totals = Counter()
    for job, item, quantity in choices:
        totals.update({name: quantity for name in (job, item) if name})
    return [Line(*each) for each in totals.items()]


def _telling(text):
    """Cut short, so that most endings make no difference."""
    return {singular(word)[:6] for word in words(text)}


def _shares_a_word(said, text):
    return any(len(word) > 3 for word in said & _telling(text) - ANY_JOB)


def _by_category(rows):
    grouped = {}
    for item, row in rows.items():
        grouped.setdefault(row.category, []).append(item)
    return grouped
