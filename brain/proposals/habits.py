"""The nightly search of the journal for habits. It needs no model."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from brain.proposals.cards import Card
from brain.proposals.journal import AnyEntry, Reply, Review, Settlement
from brain.proposals.mining import corrections, phrases, refusals, replies
from brain.proposals.mining.evidence import last_of_each_enquiry
from brain.proposals.policy import Answer

WINDOW = timedelta(days=90)


def mine(entries: Iterable[AnyEntry], answers: Iterable[Answer], now: datetime) -> list[Card]:
    """Every habit that the journal shows. The policy decides which may be shown."""
    recent = sorted((e for e in entries if now - WINDOW <= e.at <= now), key=lambda e: e.at)
    known = {answer.habit for answer in answers}
    reviews = last_of_each_enquiry(entry for entry in recent if isinstance(entry, Review))
    lessons = list(corrections.added_jobs(reviews, known))
    return [
        *refusals.cards([entry for entry in recent if isinstance(entry, Settlement)]),
        *corrections.swapped_parts(reviews),
        *lessons,
        *corrections.free_lines(reviews, known),
        *phrases.cards(reviews, known, lessons),
        *replies.cards([entry for entry in recent if isinstance(entry, Reply)], known),
    ]
