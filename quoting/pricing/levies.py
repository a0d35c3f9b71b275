"""Import levies, such as octroi de mer, by customs code and date."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from quoting.pricing.refusals import Cause

ALL_LEVIES = "Total"  # the name of a rate that was given as one figure


@dataclass(frozen=True, slots=True)
class LevyRule:
    customs_code: str
    rates: Mapping[str, Decimal]
    refuse: bool = False
    since: date | None = None
    until: date | None = None
    source: str = ""

    @property
    def percent(self) -> Decimal:
        return sum(self.rates.values(), Decimal(0))

    def in_force(self, day: date) -> bool:
        return (self.since or day) <= day <= (self.until or day)


class Tariff:
    def __init__(self, rules: Iterable[LevyRule] = ()) -> None:
        self._by_code: dict[str, list[LevyRule]] = defaultdict(list)
        for rule in rules:
            self._by_code[rule.customs_code].append(rule)

    def rule_for(self, customs_code: str, day: date) -> LevyRule | Cause:
        """The rule in force with the longest prefix of the code, or why there is none."""
        for length in range(len(customs_code), 0, -1):
            dated = self._by_code.get(customs_code[:length], ())
            if rules := [rule for rule in dated if rule.in_force(day)]:
                if any(rule.refuse or rule.percent != rules[0].percent for rule in rules):
                    return Cause.AMBIGUOUS_LEVY
                return rules[0]
        return Cause.NO_LEVY_RULE
