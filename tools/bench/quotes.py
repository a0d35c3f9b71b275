"""One quote: its CPU, and its PDF."""

import time
from collections import defaultdict
from itertools import count

from django.conf import settings
from django.utils.html import format_html_join

from quoting.answering import agent_run
from quoting.quotes import pdf
from quoting.quotes.models import Quote
from tests.support.quotes import job, part, revise
from tests.support.scripts import RUSTY_CHAIN
from tools.bench import bed
from tools.bench.measures import median, report, timed

ROUNDS, RUNS = 12, 15


def quote_cpu(what, time_peers=lambda count: {}):
    """In turn with the peers, since the machine's own speed drifts."""
    texts = (
        f"Bonjour, c'est la {n}e fois que j'écris. {RUSTY_CHAIN}" for n in range(ROUNDS * RUNS)
    )
    runs = [bed.request(text).runs.get().pk for text in texts]
    durations = defaultdict(list)
    for _ in range(ROUNDS):
        durations[what] += timed(lambda: agent_run.answer(runs.pop()), RUNS, time.process_time)
        for name, theirs in time_peers(RUNS).items():
            durations[f"· {name}"] += theirs
    assert Quote.objects.count() >= ROUNDS * RUNS
    for name, found in durations.items():
        report(name, median(found[RUNS:]))


def as_html(document):
    """The same words, in the plainest page that holds them."""

    def texts(value):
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


def run():
    with bed.model(bed.demo()) as host, bed.peer_agents(host) as time_peers:
        quote_cpu("CPU for a verified, audited quote", time_peers)
    numbers = count()
    for lines in (8, 60):
        enquiry = Quote.objects.get(enquiry=lines).enquiry
        choices = [c for n in range(lines // 2) for c in (job("chaine", n), part("metro:CH-9", n))]
        document = revise(enquiry, bed.owner(), *choices).document
        # Typst would not lay out again a document that it has just seen.
        renders = timed(lambda d=document: pdf.render(d | {"customer": [str(next(numbers))]}), 15)
        report(f"PDF, {lines} lines", median(renders))
        (path := settings.DATA_FOLDER / f"{lines} lines.html").write_text(as_html(document))
        bed.peers("pdf", path)
