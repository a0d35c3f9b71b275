"""Timing and reporting, for our sections and for the peers. It needs the standard library alone."""

import statistics
import time


def timed(action, repeats=1, clock=time.perf_counter):
    """In milliseconds."""
    durations = []
    for _ in range(repeats):
        started = clock()
        action()
        durations.append((clock() - started) * 1000)
    return durations


def report(what, value):
    print(f"{what}\t{value}", flush=True)


def median(durations):
    return _in_ms(statistics.median(durations))


def spread(durations):
    return f"{median(durations)}, p95 {_in_ms(sorted(durations)[int(len(durations) * 0.95)])}"


def _in_ms(value):
    return f"{value:.1f} ms" if value < 100 else f"{value:,.0f} ms"
