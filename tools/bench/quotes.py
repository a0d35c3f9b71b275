"""One quote: its CPU, and its PDF."""

import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any

from django.conf import settings
from django.utils.html import format_html_join

from quoting.answering import agent_run
from quoting.quotes import pdf
from quoting.quotes.models import Quote
from tests.support.quotes import job, part, revise
from tests.support.scripts import RUSTY_CHAIN
from tools.bench import fixtures
from tools.bench.measures import median, report, timed

ROUNDS, RUNS = 12, 15


def time_quote_cpu(
    what: str, time_peers: Callable[[int], dict[str, list[float]]] = lambda count: {}
) -> None:
    """Report a quote's CPU time. The peers alternate with it, since the machine's speed drifts."""
    texts = (
        f"Bonjour, c'est la {n}e fois que j'écris. {RUSTY_CHAIN}" for n in range(ROUNDS * RUNS)
    )
    runs = [fixtures.request(text).runs.get().pk for text in texts]
    durations: dict[str, list[float]] = defaultdict(list)
    for _ in range(ROUNDS):
        durations[what] += timed(lambda: agent_run.answer(runs.pop()), RUNS, time.process_time)
        for name, theirs in time_peers(RUNS).items():
            durations[f"· {name}"] += theirs
    assert Quote.objects.count() >= ROUNDS * RUNS
    for name, found in durations.items():
        report(name, median(found[RUNS:]))


def as_html(document: dict[str, Any]) -> str:
    """The document's words as a plain HTML table."""

    def texts(value: object) -> list[str]:
        if isinstance(value, dict | list):
            return [
                t
                for each in (value.values() if isinstance(value, dict) else value)
                for t in texts(each)
            ]
        return [str(value)] if value else []

    words = texts(document)
    rows = (([*words[start : start + 4], "", "", ""])[:4] for start in range(0, len(words), 4))
    return "<table>" + format_html_join("", "<tr><td>{}<td>{}<td>{}<td>{}", rows) + "</table>"


def run() -> None:
    with (
        fixtures.scripted_model(fixtures.demo_installation()) as host,
        fixtures.peer_agents(host) as time_peers,
    ):
        time_quote_cpu("CPU for a verified, audited quote", time_peers)
    numbers = count()

    def render(document: dict[str, Any]) -> None:
        # Typst would not lay out again a document that it has just seen.
        pdf.render(document | {"customer": [str(next(numbers))]})

    for lines in (8, 60):
        enquiry = Quote.objects.get(enquiry=lines).enquiry
        choices = [c for n in range(lines // 2) for c in (job("chaine", n), part("metro:CH-9", n))]
        document = revise(enquiry, fixtures.owner(), *choices).document
        renders = timed(partial(render, document), 15)
        report(f"PDF, {lines} lines", median(renders))
        (path := settings.DATA_FOLDER / f"{lines} lines.html").write_text(as_html(document))
        fixtures.run_peers("pdf", path)
