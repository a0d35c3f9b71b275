"""What the drill, whose calls are short, does not try. It outlasts a lease: half a minute."""

from tests.support.host import Response, completion
from tests.support.scripts import CHAIN, RUSTY_CHAIN, submit
from tests.support.servers import wait_for


def test_a_call_slower_than_the_lease_is_not_made_twice(installation, host):
    host.will(Response(completion(submit(CHAIN)), delay=27))
    installation.use_model(host)
    with installation.serving("--demo") as site:
        page = site.submit(RUSTY_CHAIN)
        wait_for(lambda: site.shows(page, "33,15"), seconds=90)
    assert len(host.requests) == 1
