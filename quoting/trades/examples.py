"""Labelled messages, from which the second opinion learns. docs/trades.md gives the format."""

from collections.abc import Mapping
from typing import Literal, NamedTuple, cast

# Who supplies the part: the workshop, which fits it; the customer; or the workshop, unfitted.
Supply = Literal["fitted", "own", "part"]
CATEGORY = "@"  # starts a subject that is a category's name, and not a job's key
FOREIGN = "~"  # starts a subject of another trade, which is only there to learn from


class Ask(NamedTuple):
    quantity: int = 1
    supply: Supply = "fitted"


class Example(NamedTuple):
    text: str
    asks: Mapping[str, Ask]  # by subject
    unwanted: frozenset[str] = frozenset()  # subjects that are named and not asked for
    flags: frozenset[str] = frozenset()


def parse(line: str) -> Example:
    labels, text = line.split("\t")
    asks, unwanted, flags = {}, set(), set()
    for label in labels.split(","):
        if label[0] in "#+":
            flags.add(label[1:])
        elif label[0] == "-":
            unwanted.add(label[1:])
        else:
            subject, quantity, supply, *_ = *label.split(":"), "fitted"
            asks[subject] = Ask(int(quantity), cast(Supply, supply))
    return Example(text.replace("\\n", "\n"), asks, frozenset(unwanted), frozenset(flags))
