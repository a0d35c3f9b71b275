"""What every section starts from: the demo, a scripted host in another process, and the peers."""

import json
import multiprocessing
import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from email.message import Message
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.test import Client

from quoting.answering import intake
from quoting.enquiries.customers import Contact
from quoting.enquiries.models import Channel, Enquiry
from quoting.memory import writing
from quoting.setup.demo import install_demo
from quoting.workshop import editing
from quoting.workshop.models import User
from tests.support.host import MODEL, Response, StrictHost, completion
from tests.support.installation import Installation
from tests.support.scripts import CHAIN, RUSTY_CHAIN, call, submit

HERE = Path(__file__).parent
PEERS = os.environ.get("PEERS_PYTHON", str(HERE.parents[1] / ".venv/peers/bin/python"))
PEER_STEPS = [call("search_catalogue", words="chaîne"), call("get_price", item="metro:CH-9")]


class Host(StrictHost):
    def respond(self, path: str, headers: Message, raw: bytes) -> Response:
        body = json.loads(raw)
        if body["model"] != "peer":
            return super().respond(path, headers, raw)
        done = sum(message["role"] == "tool" for message in body["messages"])
        reply = completion(*PEER_STEPS[done : done + 1], content="18.55" if done == 2 else None)
        for each in reply["choices"][0]["message"]["tool_calls"]:
            each |= {"type": "function", "id": f"call-{time.time_ns()}"}
        return Response(reply)


def demo_installation() -> Installation:
    call_command("migrate", verbosity=0)
    install_demo("operator")
    editing.change("operator", lambda document: document["stop"].update(daily_budget=1000))
    writing.open_memory()
    installation = Installation(settings.DATA_FOLDER.parent)
    installation.env = os.environ | {"CHIFFREUR_FORM_RATE": "100000"}
    return installation


@contextmanager
def scripted_model(installation: Installation, delay: float = 0) -> Iterator[Host]:
    connection.close()  # a fork must not share it
    with Host() as host:
        host.will(Response(completion(submit(CHAIN)), delay=delay))
        (process := multiprocessing.get_context("fork").Process(target=host.serve_forever)).start()
        installation.use_model(host)
        settings.MODEL_URL, settings.MODEL_NAME = host.url, MODEL
        try:
            yield host
        finally:
            process.kill()


def run_peers(*arguments: str | Path) -> None:
    subprocess.run([PEERS, HERE / "peers.py", *arguments], check=True)


@contextmanager
def peer_agents(host: Host) -> Iterator[Callable[[int], dict[str, list[float]]]]:
    """Gives a function that times some runs of each."""
    command = [PEERS, str(HERE / "peers.py"), "agents", f"{host.url}/v1", RUSTY_CHAIN]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:

        def time_runs(count: int) -> dict[str, list[float]]:
            print(count, file=process.stdin, flush=True)
            assert process.stdout
            durations: dict[str, list[float]] = json.loads(process.stdout.readline())
            return durations

        yield time_runs


def request(text: str = RUSTY_CHAIN) -> Enquiry:
    """Store a request from a new customer, without answering it."""
    contact = Contact(email=f"c{time.time_ns()}@example.org")
    return intake.receive(intake.NewRequest(text, contact, Channel.FORM, "fr"), wake_worker=False)


def owner() -> User:
    return User.objects.get_or_create(email="owner@example.org", role="owner")[0]


def signed_in() -> Callable[[str], None]:
    client = Client(SERVER_NAME="localhost")
    client.force_login(owner())

    def get(path: str) -> None:
        response = client.get(path)
        assert response.status_code == 200, path

    return get
