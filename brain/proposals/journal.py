"""What staff do and correct, as the miner reads it. It never holds a whole text."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Literal

from brain.words import normalised

EXCERPT_LENGTH = 256
MissingFact = Literal["weight_kg", "customs_code", "freight", "rate", "landed_cost"]


@dataclass(frozen=True)
class Excerpt:
    start: str
    sha256: str

    @property
    def may_be_cut(self) -> bool:
        return len(self.start) == EXCERPT_LENGTH


def excerpt(text: str, mask: Callable[[str], str]) -> Excerpt:
    """The text's start and digest, masked before it is cut so that no half number escapes.

    The digest is of the masked text too: one reply sent to two people is the same reply, and the
    digest cannot confirm a guess at a name.
    """
    masked = mask(text).strip()
    return Excerpt(masked[:EXCERPT_LENGTH], hashlib.sha256(normalised(masked).encode()).hexdigest())


@dataclass(frozen=True)
class Entry:
    id: str
    enquiry: str
    at: datetime


@dataclass(frozen=True)
class Selection:
    jobs: tuple[str, ...] = ()
    parts: tuple[str, ...] = ()


@dataclass(frozen=True)
class FreeLine:
    label: str
    price: Decimal


@dataclass(frozen=True)
class Review(Entry):
    """A person issued a quote.

    Record those that they left unchanged too: "always" is measured against them. After a
    hand-over, `proposed` is empty.
    """

    request: Excerpt
    proposed: Selection
    final: Selection
    swapped: tuple[tuple[str, str], ...] = ()
    free_lines: tuple[FreeLine, ...] = ()
    kind: Literal["review"] = "review"

    @property
    def added_jobs(self) -> set[str]:
        return set(self.final.jobs) - set(self.proposed.jobs)


@dataclass(frozen=True)
class Settlement(Entry):
    """A person supplied what a refusal lacked."""

    item: str
    supplier: str
    category: str
    fact: MissingFact
    value: str
    kept: bool
    kind: Literal["settlement"] = "settlement"


@dataclass(frozen=True)
class Reply(Entry):
    text: Excerpt
    kind: Literal["reply"] = "reply"


AnyEntry = Review | Settlement | Reply
