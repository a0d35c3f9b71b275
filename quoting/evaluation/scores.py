"""What a run of the cases comes to, and how two runs differ."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from pydantic import BaseModel

TIMES = " × "  # in a result's line, between its quantity and its item


class Result(BaseModel):
    id: str
    attempt: int
    expected: str
    outcome: str
    passed: bool
    sound: bool  # a quote that the verifier did not doubt
    sent: bool  # and that would have gone out alone
    lines: list[str]
    questions: list[str]
    reasons: list[str]
    explanations: list[str]
    model_calls: int
    tokens: int
    cost: Decimal
    seconds: float

    @property
    def answer(self) -> str:
        return ", ".join(self.lines or self.questions or self.reasons)

    @property
    def is_a_needless_hand_over(self) -> bool:
        return self.outcome == "handed_over" and self.expected != "handed_over"


class Comparison(NamedTuple):
    """The cases that differ between two runs. Equal totals can hide a failure that only moved."""

    broken: list[str]
    fixed: list[str]
    failing_otherwise: list[str]
    not_in_both: list[str]


def by_case(results: Iterable[Result]) -> dict[str, list[Result]]:
    found = defaultdict(list)
    for result in results:
        found[result.id].append(result)
    return dict(found)


def summary(results: Sequence[Result]) -> dict[str, Any]:
    """The totals of a run.

    A case passes only if every repeat does, and counts as a fault if any repeat is one.
    """
    cases = by_case(results).values()

    def cases_with(fault: Callable[[Result], bool]) -> int:
        return sum(any(map(fault, attempts)) for attempts in cases)

    return {
        "cases": len(cases),
        "passed": len(cases) - cases_with(lambda each: not each.passed),
        "wrong_sent": cases_with(lambda each: each.sent and not each.passed),
        "model_calls": sum(each.model_calls for each in results),
        "wrong_sound": cases_with(lambda each: each.sound and not each.passed),
        "needless_hand_overs": cases_with(lambda each: each.is_a_needless_hand_over),
        "attempts": len(results),
        "attempts_passed": sum(each.passed for each in results),
        "tokens": sum(each.tokens for each in results),
        "cost": sum((each.cost for each in results), Decimal(0)),
        "seconds": round(sum(each.seconds for each in results), 2),
    }


def compare(earlier: Iterable[Result], later: Iterable[Result]) -> Comparison:
    before, after = _failures(earlier), _failures(later)
    both = [name for name in after if name in before]
    return Comparison(
        broken=[name for name in both if after[name] and not before[name]],
        fixed=[name for name in both if before[name] and not after[name]],
        failing_otherwise=[n for n in both if before[n] and after[n] and before[n] != after[n]],
        not_in_both=sorted(before.keys() ^ after.keys()),
    )


def _failures(results: Iterable[Result]) -> dict[str, set[tuple[str, str, bool]]]:
    return {
        name: {(each.outcome, each.answer, each.sound) for each in attempts if not each.passed}
        for name, attempts in by_case(results).items()
    }
