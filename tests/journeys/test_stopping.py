"""Starting and stopping the real processes."""

import signal
import socket
from contextlib import ExitStack
from urllib.parse import urlencode, urlsplit

from tests.support.installation import children, has_ended, kill_group
from tests.support.scripts import RUSTY_CHAIN
from tests.support.servers import listening, wait_for


def test_serve_finishes_a_request_in_flight_then_leaves_nothing(installation):
    with installation.serving("--demo") as site:
        page = site.submit(RUSTY_CHAIN)
        wait_for(lambda: site.shows(page, "vérifie sa réponse"), seconds=90)
        [worker], port = children(site.process), urlsplit(site.url).port
        token = site.http.cookies["csrftoken"]
        body = urlencode({"message": "Pneu", "email": "a@b.fr", "csrfmiddlewaretoken": token})
        head = (
            f"POST / HTTP/1.1\r\nHost: 127.0.0.1\r\nCookie: csrftoken={token}\r\n"
            "Content-Type: application/x-www-form-urlencoded\r\n"
            f"Expect: 100-continue\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        with socket.create_connection(("127.0.0.1", port), timeout=60) as customer:
            customer.sendall(head.encode())
            assert b"100 Continue" in customer.recv(100)
            site.process.send_signal(signal.SIGTERM)
            wait_for(lambda: not listening(port))
            customer.sendall(body.encode())
            assert b"302 Found" in customer.recv(100)
        assert site.process.wait(60) == 0
        assert has_ended(worker)
    assert "Traceback" not in site.log.read_text()


def test_a_worker_waits_for_the_site_and_refuses_another_key(installation):
    logs = {name: installation.folder / name for name in ("scheduler", "worker")}
    with ExitStack() as stack:
        scheduler = installation.start("scheduler", "scheduler")
        worker = installation.start("worker", "worker", CHIFFREUR_SECRET_KEY="another" * 8)
        stack.callback(kill_group, scheduler)
        stack.callback(kill_group, worker)
        wait_for(lambda: all("chiffreur serve" in log.read_text() for log in logs.values()), 90)
        site = stack.enter_context(installation.serving("--only-site"))
        assert worker.wait(60) == 1
        assert "CHIFFREUR_SECRET_KEY" in logs["worker"].read_text()
        assert not children(site.process)
        for process in (scheduler, site.process):
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 0
    assert not any("Traceback" in log.read_text() for log in (*logs.values(), site.log))
