"""Real processes, really killed. Each test waits for a lease to end, so it takes half a minute."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from tests.support.host import Response, completion
from tests.support.scripts import CHAIN, RUSTY_CHAIN, submit
from tests.support.servers import free_port, redis_server, wait_for


def test_a_burst_survives_sigkill_in_the_middle_of_its_model_calls(installation, host):
    host.will(Response(completion(submit(CHAIN)), delay=120))
    installation.use_model(host)
    installation.env["CHIFFREUR_FORM_RATE"] = "100"
    with installation.serving("--demo") as site, ThreadPoolExecutor(4) as pool:
        site.http.get("/")
        pages = list(pool.map(lambda n: site.submit(RUSTY_CHAIN, f"c{n}@example.org"), range(20)))
        wait_for(lambda: len(host.requests) == 8)
    host.will(submit(CHAIN))
    with installation.serving() as site:
        wait_for(lambda: all(site.shows(page, "33,15") for page in pages), seconds=90)
    installation.run("audit", "verify")
    kinds = Counter(entry["kind"] for entry in installation.audit_entries())
    assert (kinds["quote.issued"], kinds["model.reply"], kinds["model.request"]) == (20, 20, 28)


def test_a_request_made_while_redis_is_down_is_answered_when_it_is_back(installation):
    port = free_port()
    installation.env["REDIS_URL"] = f"redis://127.0.0.1:{port}/0"
    with installation.serving("--demo") as site:
        page = site.submit(RUSTY_CHAIN)
        with redis_server(port):
            wait_for(lambda: site.shows(page, "vérifie sa réponse"), seconds=90)


def test_a_call_slower_than_the_lease_is_not_made_twice(installation, host):
    host.will(Response(completion(submit(CHAIN)), delay=27))
    installation.use_model(host)
    with installation.serving("--demo") as site:
        page = site.submit(RUSTY_CHAIN)
        wait_for(lambda: site.shows(page, "33,15"), seconds=90)
    assert len(host.requests) == 1
