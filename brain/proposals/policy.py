"""How seldom people are asked. No model has a say in it."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from brain.proposals.cards import Card, Category

CARDS_PER_SIGN_IN = 3
COOLDOWN_AFTER_ACCEPTING = timedelta(days=30)
MUTE_DURATION = timedelta(days=14)
REFUSALS_TO_MUTE = 3


@dataclass(frozen=True)
class Answer:
    habit: str
    kind: str
    category: Category
    accepted: bool
    at: datetime


@dataclass(frozen=True)
class Tally:
    category: Category
    accepted: int
    refused: int
    muted_until: datetime | None


def offer(
    cards: Iterable[Card],
    answers: Sequence[Answer],
    shown: Collection[tuple[str, str]],
    now: datetime,
) -> list[Card]:
    """The cards to display. `shown` holds the key of every card displayed since signing in.

    An answered card keeps its place in the count, so answering never brings a fourth. Read `shown`
    and add these to it under one lock, or parallel requests would each get their own three.
    """
    open_cards = {card.key: card for card in allowed(cards, answers, now)}.values()
    best = sorted(open_cards, key=lambda card: (-len(card.evidence.entries), card.key))
    fresh = [card for card in best if card.key not in shown]
    places = max(0, CARDS_PER_SIGN_IN - len(set(shown)))
    return [card for card in best if card.key in shown] + fresh[:places]


def allowed(cards: Iterable[Card], answers: Sequence[Answer], now: datetime) -> list[Card]:
    refused = {(each.habit, each.kind) for each in answers if not each.accepted}
    silent = {
        each.habit for each in answers if each.accepted and now < each.at + COOLDOWN_AFTER_ACCEPTING
    }
    muted = _muted(answers, now)
    return [
        card
        for card in cards
        if card.key not in refused and card.habit not in silent and card.category not in muted
    ]


def aggregate(answers: Sequence[Answer], now: datetime) -> list[Tally]:
    """The answers by category, as counts only, so that a model may read them."""
    counts = Counter((each.category, each.accepted) for each in answers)
    muted = _muted(answers, now)
    return [
        Tally(each, counts[each, True], counts[each, False], muted.get(each)) for each in Category
    ]


def _muted(answers: Sequence[Answer], now: datetime) -> dict[Category, datetime]:
    """When each muted category's mute ends. It takes three more refusals to bring another."""
    in_a_row: Counter[Category] = Counter()
    until = {}
    for each in sorted(answers, key=lambda each: each.at):
        in_a_row[each.category] = 0 if each.accepted else in_a_row[each.category] + 1
        if in_a_row[each.category] == REFUSALS_TO_MUTE:
            until[each.category], in_a_row[each.category] = each.at + MUTE_DURATION, 0
    return {category: end for category, end in until.items() if now < end}
