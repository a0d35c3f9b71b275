"""A price list: importing it, searching it, and quoting from it."""

import resource

from django.conf import settings

from quoting.catalogue.store import open_catalogue
from quoting.workshop import versions
from tools.bench import bed
from tools.bench.measures import median, report, spread, timed
from tools.bench.parts import queries, write_list
from tools.bench.quotes import quote_cpu


def run(rows):
    installation, path = bed.demo(), write_list(settings.DATA_FOLDER / "list.csv", rows)
    [start_up] = timed(lambda: installation.run("price", "metro:CH-9"))
    [whole] = timed(lambda: installation.run("catalogue", "import", path, "--supplier=pei"))
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024
    rate = rows / (whole - start_up) * 1000
    report(f"`catalogue import`, {rows:,}", f"{rate:,.0f} rows/s, {peak} MiB")
    config = versions.current().config
    open_catalogue(config)
    searches = [timed(lambda q=q: open_catalogue(config).search(q, 20))[0] for q in queries()]
    report(f"Search, {rows:,}", spread(searches))
    bed.peers("catalogue", path)
    get = bed.signed_in()
    report(f"Catalogue page, {rows:,}", median(timed(lambda: get("/atelier/catalogue/"), 5)))
    with bed.model(installation):
        quote_cpu(f"CPU for a quote, {rows:,}")
