"""Timing and reporting, for our sections and for the peers. It needs the standard library alone."""

import statistics
import time
from collections.abc import Callable, Sequence


def timed(
    action: Callable[[], object], repeats: int = 1, clock: Callable[[], float] = time.perf_counter
) -> list[float]:
    """The duration of each repeat, in milliseconds."""
    durations = []
    for _ in range(repeats):
        started = clock()
        action()
        durations.append((clock() - started) * 1000)
    return durations


def report(what: str, value: str) -> None:
    print(f"{what}\t{value}", flush=True)


def median(durations: Sequence[float]) -> str:
    return _in_ms(statistics.median(durations))


def median_and_p95(durations: Sequence[float]) -> str:
    return f"{median(durations)}, p95 {_in_ms(sorted(durations)[int(len(durations) * 0.95)])}"


def _in_ms(value: float) -> str:
    return f"{value:.1f} ms" if value < 100 else f"{value:,.0f} ms"
