"""What a person is shown before a list goes in, as plain data."""

from collections.abc import Iterable
from dataclasses import asdict
from decimal import Decimal
from itertools import islice
from typing import Any

from plaintext import single_spaced
from quoting.catalogue.lists.comparison import Changes
from quoting.catalogue.lists.layout import Question

SHOWN = 50


def of_question(question: Question) -> dict[str, Any]:
    table = question.table
    lines = [line for _row, line in islice(table.rows(), 20) if len(line) == table.width]
    return {
        "problem": str(question),
        "guess": asdict(question.guess),
        "number": question.number,
        "sheets": question.sheets,
        "columns": [
            {
                "heading": _shown(table.header[place]) if table.header else "",
                "examples": [_shown(line[place]) for line in lines[:3]],
            }
            for place in range(min(table.width, 100))
        ],
    }


def of_changes(changes: Changes) -> dict[str, Any]:
    def rows(references: Iterable[str], former: dict[str, Any]) -> list[dict[str, str | None]]:
        return [
            {
                "reference": reference,
                "label": changes.rows[reference].label,
                "price": _amount(changes.rows[reference].unit_price),
                "former": _amount(former.get(reference)),
            }
            for reference in islice(references, SHOWN)
        ]

    jumps = changes.jumps
    skipped = changes.file.skipped
    return {
        "base": changes.base and changes.base.pk,
        "counts": {**changes.counts(), "skipped": len(skipped), "jumps": len(jumps)},
        "added": rows(changes.added, {}),
        "changed": rows(changes.changed, changes.changed),
        "jumps": rows(jumps, changes.jumps),
        "vanished": [
            {"reference": reference, "label": label}
            for reference, label in islice(changes.vanished.items(), SHOWN)
        ],
        "skipped": [_shown(str(row), 300) for row in skipped[:SHOWN]],
        "ignored_columns": list(map(_shown, changes.file.ignored_columns)),
    }


def _amount(amount: Decimal | None) -> str | None:
    return None if amount is None else str(round(amount, 4).normalize() + 0)


def _shown(cell: str, longest: int = 60) -> str:
    return "".join(filter(str.isprintable, single_spaced(cell)))[:longest]
