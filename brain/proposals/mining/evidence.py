"""What separates a habit from a coincidence."""

from collections.abc import Collection, Hashable, Iterable
from typing import TypeVar

from rapidfuzz import fuzz, process

from brain.proposals.cards import Card, Evidence
from brain.proposals.journal import Entry

MIN_ENQUIRIES = 4
MIN_DAYS = 2  # one odd afternoon is not a habit
MIN_CONSISTENCY = 0.8
_ALIKE = 90  # out of 100

E = TypeVar("E", bound=Entry)
K = TypeVar("K", bound=Hashable)


def grouped(pairs: Iterable[tuple[K, E]]) -> dict[K, list[E]]:
    groups: dict[K, list[E]] = {}
    for key, entry in pairs:
        groups.setdefault(key, []).append(entry)
    return groups


def last_of_each_enquiry(entries: Iterable[E]) -> list[E]:
    latest = {entry.enquiry: entry for entry in sorted(entries, key=lambda entry: entry.at)}
    return sorted(latest.values(), key=lambda entry: entry.at)


def habit_evidence(support: Iterable[Entry], occasions: Iterable[Entry]) -> Evidence | None:
    """The evidence for a habit, or None if it is too weak. Each enquiry counts once."""
    shown = last_of_each_enquiry(support)
    if len(shown) < MIN_ENQUIRIES or len({entry.at.date() for entry in shown}) < MIN_DAYS:
        return None
    chances = len({entry.enquiry for entry in occasions})
    evidence = Evidence(tuple(entry.id for entry in shown), chances, shown[0].at, shown[-1].at)
    return evidence if evidence.consistency >= MIN_CONSISTENCY else None


def alike(text: str, texts: Collection[str]) -> list[str]:
    """The texts that differ from this one only by a typo. Another figure is not a typo."""
    near = process.extract(text, list(texts), scorer=fuzz.ratio, score_cutoff=_ALIKE, limit=None)
    return [other for other, *_ in near if _figures(other) == _figures(text)]


def one_per_habit(ranked: Iterable[Card], known: Collection[str]) -> list[Card]:
    """Keep the first of the cards that rest on mostly the same entries.

    A description that was answered comes first, so a refused habit cannot return reworded.
    """
    kept: list[Card] = []
    for card in sorted(ranked, key=lambda card: card.habit not in known):
        if not any(overlap(card, other) for other in kept):
            kept.append(card)
    return kept


def overlap(card: Card, other: Card) -> bool:
    shared = set(card.evidence.entries) & set(other.evidence.entries)
    return 2 * len(shared) > len(card.evidence.entries)


def _figures(text: str) -> list[str]:
    return list(filter(str.isdigit, text))
