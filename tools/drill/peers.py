"""The model host and the mail server. Each keeps its own record, by which the drill is judged."""

import json
import random
import threading
from contextlib import ExitStack
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple
from zoneinfo import ZoneInfo

from aiosmtpd.controller import Controller

from tests.support.host import Response, StrictHost, completion
from tests.support.mail_servers import HOST
from tests.support.servers import free_port
from tools.drill import plan

EUROS_PER_MILLION = 1
# Close to the most that the product reserves, so that the budget's check has little slack.
BYTES_PER_TOKEN, OUTPUT_TOKENS = 3.2, 1000
GARBAGE = [b"<html>Bad gateway</html>", b'{"choices": [', b"\xff\xfe\x00", b'{"choices": []}', b""]
WORKSHOP_TIME = ZoneInfo("Indian/Reunion")


class Trap:
    """Does something once, at the very moment when a worker waits for a peer's answer."""

    def __init__(self):
        self._actions, self.sprung = [], threading.Event()

    def set(self, action):
        self.sprung.clear()
        self._actions.append(action)

    def spring(self, *arguments):
        try:
            action = self._actions.pop()
        except IndexError:
            return
        action(*arguments)
        self.sprung.set()


class Call(NamedTuple):
    request: int
    worker: str
    mishap: str
    tokens: int  # billed
    budget: Decimal  # in force when it came
    day: object

    @property
    def cost(self):
        return Decimal(self.tokens) * EUROS_PER_MILLION / 1_000_000


class ModelHost(StrictHost):
    def __init__(self, requests):
        super().__init__()
        self.calls, self.trap, self.budget = [], Trap(), None
        self._planned, self._caller = requests, threading.local()
        self.will(self._answer)

    def respond(self, path, headers, raw):
        self.requests.clear()  # a long drill would keep every prompt
        self._caller.name = headers["authorization"].removeprefix("Bearer ")  # each has its key
        return super().respond(path, headers, raw)

    def _answer(self, body):
        prompt = json.dumps([body["messages"], body["tools"]], ensure_ascii=False)
        request = self._planned[plan.number_in(prompt)]
        earlier = sum(call.request == request.number for call in self.calls)
        mishap = request.mishaps[earlier] if earlier < len(request.mishaps) else ""
        read = int(len(prompt.encode()) / BYTES_PER_TOKEN)
        billed = 0 if mishap in ("429", "500") else read + OUTPUT_TOKENS
        today = datetime.now(WORKSHOP_TIME).date()
        self.calls.append(
            Call(request.number, self._caller.name, mishap, billed, self.budget, today)
        )
        self.trap.spring(self._caller.name)

        chance = random.Random(f"{request.number} {earlier}")
        if not billed:
            return Response(
                status=int(mishap), headers={"retry-after": 1} if mishap == "429" else {}
            )
        if mishap == "garbage":
            return Response(chance.choice(GARBAGE))
        turn = sum(message["role"] == "assistant" for message in body["messages"])
        usage = {"prompt_tokens": read, "completion_tokens": OUTPUT_TOKENS, "total_tokens": billed}
        reply = completion(request.job.turns[min(turn, len(request.job.turns) - 1)], usage=usage)
        return Response(reply, delay=chance.uniform(0.05, 0.5), trickle=mishap == "trickle")


class MailServer:
    def __init__(self):
        self.port, self.received = free_port(), []
        self.url, self.trap, self._running = f"smtp://{HOST}:{self.port}", Trap(), ExitStack()

    def start(self):
        controller = Controller(
            self, HOST, self.port, server_hostname="localhost", ready_timeout=60
        )
        controller.start()
        self._running.callback(controller.stop)

    def stop(self):
        self._running.close()

    async def handle_DATA(self, server, session, envelope):
        self.received.append(envelope.content)
        self.trap.spring()  # the mail is kept, and its sender has not heard so
        return "250 OK"
