"""The same refusal, settled the same way."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal

from brain.proposals.cards import Card, Category, KeepFact, Scope
from brain.proposals.journal import MissingFact, Settlement
from brain.proposals.mining.evidence import grouped, habit_evidence

# What each fact can be a property of, the widest first.
_SCOPES: dict[MissingFact, tuple[Scope, ...]] = {
    "weight_kg": ("category", "item"),
    "customs_code": ("category", "item"),
    "freight": ("supplier",),
    "rate": ("category", "item"),
    "landed_cost": ("item",),
}


def cards(settlements: Sequence[Settlement]) -> Iterator[Card]:
    for fact, scopes in _SCOPES.items():
        left = [each for each in settlements if each.fact == fact]
        for scope in scopes:
            for target, group in grouped((getattr(each, scope), each) for each in left).items():
                if target and (card := _card(scope, target, group)):
                    yield card
                    left = [each for each in left if each not in group]


def _card(scope: Scope, target: str, group: list[Settlement]) -> Card | None:
    value = Counter(map(_value, group)).most_common(1)[0][0]
    support = [each for each in group if _value(each) == value]
    if scope == "category" and len({each.item for each in support}) < 2:
        return None  # one part says nothing of its neighbours
    last, evidence = group[-1], habit_evidence(support, group)
    # A fact kept for one part is still missing for the next one in its category.
    if evidence is None or (last.kept and scope != "category"):
        return None
    effect = KeepFact(scope, target, last.fact, value)
    return Card(f"refusal:{last.fact}:{scope}:{target}", Category.SETTLED_REFUSAL, effect, evidence)


def _value(settlement: Settlement) -> str:
    value = settlement.value.strip()
    if settlement.fact == "customs_code":
        return re.sub(r"[\s.]", "", value)
    if re.fullmatch(r"[0-9]+([.,][0-9]+)?", value):
        return f"{Decimal(value.replace(',', '.')).normalize():f}"
    return value
