"""How many the customer wants: « mes deux pneus », « avant et arrière », « x2 »."""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from quoting.agent.reading import language
from quoting.agent.reading.mentions import Mention
from quoting.agent.reading.text import Text

LARGEST = 20


class Count(NamedTuple):
    value: int | str  # a number, or a side
    place: int
    targets: frozenset[Mention]
    # Otherwise it may count something else: « J'ai deux enfants. Une révision, svp. »
    firm: bool


def find_counts(text: Text, mentions: Sequence[Mention], taken: Collection[int]) -> list[Count]:
    """`taken` holds the places that are part of a fit, where a number counts nothing."""

    def count(value: int | str, place: int, whole_clause: bool, firm: bool) -> Count:
        levels = (text.segment, text.clause, text.sentence)[whole_clause:]
        for level in levels:
            if near := frozenset(m for m in mentions if level[m.start] == level[place]):
                is_close = level is not text.sentence or isinstance(value, str)
                return Count(value, place, near, firm and is_close)
        return Count(value, place, frozenset(mentions), firm=False)

    counts = []
    for place, value in _numbers(text, taken):
        # « deux pneus et une chaîne » counts the tyres alone; « sur mes deux vélos » counts all.
        attached = any(m.start - 2 <= place <= m.end + 1 for m in mentions)
        one_of_them = language.ONE_OF.search(text.say(max(0, place - 3), place))
        counts.append(count(value, place, whole_clause=not attached, firm=not one_of_them))
    pairs = _pairs_of_sides(text, mentions)
    for place, word in enumerate(text.words):
        if word in language.SIDES:
            counts.append(count(language.SIDES[word], place, place in pairs, place in pairs))
        elif word in language.ONLY_ONE:
            counts.append(count(1, place, whole_clause=False, firm=True))
    return counts


def stated_for(counts: Sequence[Count], mentions: Collection[Mention]) -> set[int]:
    """Every quantity that the message may mean for these mentions; none if it gives no count."""
    relevant = [count for count in counts if not count.targets.isdisjoint(mentions)]
    stated = set()
    for count in relevant:
        if isinstance(count.value, int):
            stated |= {count.value} if count.firm else {count.value, 1}
    for pair in language.OPPOSITE_SIDES:
        if pair <= {count.value for count in relevant}:
            stated |= {2} if pair <= {count.value for count in relevant if count.firm} else {2, 1}
    return stated


def _pairs_of_sides(text: Text, mentions: Sequence[Mention]) -> set[int]:
    """« avant et arrière », but not « l'arrière est mort, l'avant est bon »."""
    named = {place for mention in mentions for place in range(mention.start, mention.end)}
    sides = [place for place, word in enumerate(text.words) if word in language.SIDES]
    pairs = set()
    for first, second in pairwise(sides):
        if (
            {language.SIDES[text.words[p]] for p in (first, second)} in language.OPPOSITE_SIDES
            and text.clause[first] == text.clause[second]
            and all(
                p in named or text.words[p] in language.JOINERS for p in range(first + 1, second)
            )
            and not language.DECLINED_AFTER.match(text.say(second + 1, second + 6))
        ):
            pairs |= {first, second}
    return pairs


def _numbers(text: Text, taken: Collection[int]) -> Iterator[tuple[int, int]]:
    for place, word in enumerate(text.words):
        if place in taken or word == "neuf":  # far more often "new" than "nine"
            continue
        if word.isdigit() and len(word) <= 2 and word[0] != "0":
            if not _stands_alone(text, place):
                continue
            value = int(word)
        else:
            value = language.NUMBERS.get(word, 0)
        if 2 <= value <= LARGEST and text.following(place) not in language.UNITS:
            yield place, value


def _stands_alone(text: Text, place: int) -> bool:
    """Not a piece of `11-34`, `3x9`, `26"`, a date or a phone number."""
    clause = text.around(place, text.clause)
    for step in (-1, 1):
        beside = place + step * (2 if text.at(place + step) == "x" else 1)
        if beside in clause and not text.words[beside].isalpha():
            return False
    return True
