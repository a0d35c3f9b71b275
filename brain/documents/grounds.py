"""What a general rule rests on, when it was inferred and not simply decided by a person.

It is written as two fields: `- Base : run:12, run:31` and `- Confiance : 90 %`.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from brain.documents import markdown


@dataclass(frozen=True)
class Grounds:
    events: tuple[str, ...]
    confidence: int  # per cent

    @property
    def suffice(self) -> bool:
        return len(set(self.events)) >= 2 and 0 < self.confidence <= 100


def as_fields(grounds: Grounds | None) -> dict[str, str]:
    if grounds is None:
        return {}
    return {"Base": ", ".join(grounds.events), "Confiance": f"{grounds.confidence} %"}


def read(fields: Mapping[str, str]) -> Grounds | None:
    if not fields.keys() & {"base", "confiance"}:
        return None
    percent = re.fullmatch(r"(\d{1,3})\s*%?", fields.get("confiance", ""))
    return Grounds(markdown.listed(fields.get("base", "")), int(percent[1]) if percent else 0)
