"""What a person changed in a quote, as data that learning and evaluation can count."""

from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from quoting.pricing.money import plain
from quoting.quotes.estimate import PricedLine
from quoting.quotes.models import Line

AnyLine = PricedLine | Line


def difference(before: Iterable[AnyLine], after: Iterable[AnyLine]) -> dict[str, Any]:
    """The changes by kind, if any. Free lines are matched by label, and others by item."""
    old, new = _by_name(before), _by_name(after)
    added = [name for name in new if name not in old]
    removed = [name for name in old if name not in new]
    swapped = []
    for gone in list(removed):
        category = old[gone][0].derivation.get("category")
        rivals = [name for name in added if new[name][0].derivation.get("category") == category]
        if category and len(rivals) == 1:
            swapped.append({"from": gone[1], "to": rivals[0][1], "category": category})
            removed.remove(gone)
            added.remove(rivals[0])
    changes = {
        "added": [_described(new[name]) for name in added],
        "removed": [_described(old[name]) for name in removed],
        "swapped": swapped,
        "quantities": [
            {"item": name[1], "from": _quantity(old[name]), "to": _quantity(new[name])}
            for name in old
            if name in new and _quantity(old[name]) != _quantity(new[name])
        ],
        "discounts": [
            {"item": name[1], "percent": plain(lines[0].discount_percent)}
            for name, lines in new.items()
            if lines[0].discount_percent != (old[name][0].discount_percent if name in old else 0)
        ],
        "prices": [
            {"item": name[1], "from": str(old[name][0].unit_price), "to": str(lines[0].unit_price)}
            for name, lines in new.items()
            if name[0] == "free" and name in old and old[name][0].unit_price != lines[0].unit_price
        ],
    }
    return {kind: found for kind, found in changes.items() if found}


def _by_name(lines: Iterable[AnyLine]) -> dict[tuple[str, str], list[AnyLine]]:
    found: dict[tuple[str, str], list[AnyLine]] = defaultdict(list)
    for line in lines:
        found[line.kind, line.label if line.kind == "free" else line.item].append(line)
    return dict(found)


def _quantity(lines: list[AnyLine]) -> str:
    return plain(sum((line.quantity for line in lines), Decimal(0)))


def _described(lines: list[AnyLine]) -> dict[str, str]:
    line = lines[0]
    described = {"kind": line.kind, "item": line.item, "quantity": _quantity(lines)}
    if line.kind == "free":
        described |= {"item": line.label, "unit_price": str(line.unit_price)}
    return described
