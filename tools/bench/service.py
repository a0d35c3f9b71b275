"""The installed product, through its commands and over HTTP, on the embedded broker."""

import subprocess
import time
from itertools import count

from django.conf import settings

from quoting.quotes.models import Quote
from quoting.runs.models import Run
from quoting.workshop import tokens
from tests.mail.mails import mail
from tests.support.scripts import CHAIN, RUSTY_CHAIN
from tests.support.servers import wait_for
from tests.support.workshop import DEMO
from tools.bench import bed
from tools.bench.measures import median, report, spread, timed

CONCURRENCY, CALL_SECONDS = 32, 2
numbers = count()


def commands(installation):
    folder = settings.DATA_FOLDER.parent
    (folder / "mail.eml").write_bytes(mail(RUSTY_CHAIN))
    for name, *arguments in (
        ("price", "metro:CH-9"),
        ("quote",),
        ("mail ingest", folder / "mail.eml"),
        ("evaluate", DEMO / "cases.jsonl", "--reader"),
        ("brain briefing",),
        ("audit verify",),
    ):
        line = [*name.split(), *arguments]
        report(
            f"`{name}`", median(timed(lambda n=line: installation.run(*n, stdin=RUSTY_CHAIN), 3))
        )


def submit(site):
    return site.submit(RUSTY_CHAIN, f"c{next(numbers)}@example.org")


def customers(site):
    def customer():
        page = submit(site)
        wait_for(lambda: site.shows(page, "33,15"))

    customer()
    report("Form sent to quote shown", spread(timed(customer, 20)))
    time.sleep(12)  # every periodic task has had a round
    sizes = subprocess.check_output(["ps", "-o", "rss=", "-g", str(site.process.pid)])
    report("Memory of `serve`, idle after use", f"{sum(map(int, sizes.split())) // 1024} MiB")


def programs(site):
    secret = tokens.create("bench", ["requests", "catalogue", "draft"], "operator")

    def post(path, body):
        headers = {"Authorization": f"Bearer {secret}", "Idempotency-Key": str(next(numbers))}
        headers["Accept"] = "application/json, text/event-stream"
        answer = site.http.post(path, json=body, headers=headers).raise_for_status()
        assert '"isError":true' not in answer.text and '"error"' not in answer.text

    def tool(name, **arguments):
        params = {"name": name, "arguments": arguments}
        post("/mcp", {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})

    for name, action in {
        "MCP `search_catalogue`": lambda: tool("search_catalogue", queries=["chaîne 9v"]),
        "MCP `draft_quote`": lambda: tool(
            "draft_quote", message=RUSTY_CHAIN, jobs=[CHAIN], email=f"m{next(numbers)}@example.org"
        ),
        "API `POST /requests`": lambda: post("/api/v1/requests", {"message": RUSTY_CHAIN}),
    }.items():
        report(name, median(timed(action, 20)))


def run():
    with bed.model(installation := bed.demo()):
        commands(installation)
        with installation.serving() as site:
            customers(site)
            programs(site)


def burst(size):
    installation = bed.demo()
    installation.env["CHIFFREUR_WORKERS"] = str(CONCURRENCY)
    with bed.model(installation, CALL_SECONDS), installation.serving() as site:
        submit(site)
        wait_for(Quote.objects.exists)
        started = time.monotonic()
        forms = timed(lambda: submit(site), size)
        wait_for(
            lambda: time.sleep(0.2) or not Run.objects.filter(due_at__isnull=False).exists(), 600
        )
        took, ideal = time.monotonic() - started, size * CALL_SECONDS / CONCURRENCY
    assert Quote.objects.filter(status="issued").count() == size + 1
    report(f"Burst of {size}", f"{took:.1f} s, {took / ideal:.2f} × the ideal")
    report("The form, during that burst", spread(forms))
