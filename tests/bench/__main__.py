"""Time the finished features. `make bench ARGS=30000` chooses the sizes of the price list."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from django.conf import settings
from django.core.management import call_command
from django.test import Client

from quoting.catalogue.lists.importing import import_file
from quoting.catalogue.models import Part
from quoting.catalogue.store import open_catalogue
from quoting.enquiries.customers import Contact
from quoting.enquiries.models import Channel
from quoting.flows import answering, intake
from quoting.flows.installation import install_demo
from quoting.workshop import versions
from quoting.workshop.models import User
from tests.bench.parts import write_list
from tests.support.host import MODEL, strict_host
from tests.support.installation import Installation
from tests.support.scripts import CHAIN, RUSTY_CHAIN, submit
from tests.support.servers import wait_for

PAGES = ["", "tableau/", "catalogue/", "catalogue/fournisseurs/pei/", "reglages/", "journal/"]
QUERIES = [
    *("chaine", "pneu 700x28 noir", "casette 10v", "deraileur 9 vitesses titane", "plaquettes"),
    *("selle karovi", "chambre a air 29 presta", "vis m6 inox", "R0000042", "tondeuse"),
]


def timed(action, repeats=1, clock=time.perf_counter):
    durations = []
    for _ in range(repeats):
        started = clock()
        action()
        durations.append((clock() - started) * 1000)
    return durations


def report(what, durations):
    p95 = sorted(durations)[int(len(durations) * 0.95)]
    print(f"{what:<44} median {statistics.median(durations):8.1f} ms   p95 {p95:8.1f} ms")


def quote_cpu():
    """The scripted host runs in this process too, so its share is counted against us."""
    request = intake.NewRequest(RUSTY_CHAIN, Contact(), Channel.COUNTER, "fr")
    runs = [intake.receive(request, wake_worker=False).runs.get().pk for _ in range(100)]
    report("  quote, CPU", timed(lambda: answering.answer(runs.pop()), 100, time.process_time))


def with_parts(rows, folder):
    path = write_list(folder / "list.csv", rows)
    Part.objects.filter(supplier="pei").delete()
    [duration] = timed(lambda: import_file(path, "pei", versions.current(), "operator"))
    print(f"{rows} parts\n  import {rows / duration * 1000:,.0f} rows/s")
    config = versions.current().config
    search = [
        t for q in QUERIES for t in timed(lambda q=q: open_catalogue(config).search(q, 20), 20)
    ]
    report("  search", search)
    naive = (Part.objects.filter(label__icontains=query) for query in QUERIES)
    report("  icontains, for comparison", [timed(lambda p=p: list(p[:20]))[0] for p in naive])
    quote_cpu()
    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.get_or_create(email="owner@example.org", role="owner")[0])
    for page in PAGES:
        report(f"  /atelier/{page}", timed(lambda page=page: client.get(f"/atelier/{page}"), 5))


def as_installed(host, folder):
    installation = Installation(folder).with_demo()
    installation.use_model(host)
    installation.env["CHIFFREUR_FORM_RATE"] = "1000"
    print("Demo workshop, as installed")
    report("  chiffreur price", timed(lambda: installation.run("price", "metro:CH-9"), 5))
    report("  chiffreur quote", timed(lambda: installation.run("quote", stdin=RUSTY_CHAIN), 5))
    with installation.serving() as site:

        def customer():
            page = site.submit(RUSTY_CHAIN, f"c{time.time_ns()}@example.org")
            wait_for(lambda: site.shows(page, "33,15"))

        customer()
        report("  form sent to quote shown", timed(customer, 20))
        sizes = subprocess.check_output(["ps", "-o", "rss=", "-g", str(site.process.pid)])
        print(f"  memory of serve {sum(map(int, sizes.split())) // 1024} MB")


def main():
    call_command("migrate", verbosity=0)
    install_demo("operator")
    with strict_host() as host, tempfile.TemporaryDirectory() as folder:
        host.will(submit(CHAIN))
        as_installed(host, Path(folder))
        settings.MODEL_URL, settings.MODEL_NAME = host.url, MODEL
        quote_cpu()
        for rows in map(int, sys.argv[1:] or (30_000, 500_000)):
            with_parts(rows, Path(folder))


main()
