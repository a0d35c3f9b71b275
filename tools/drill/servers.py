"""The model host and the mail server. Each keeps its own record, by which the drill is judged."""

import json
import random
import threading
from collections.abc import Callable
from contextlib import ExitStack
from datetime import date, datetime
from decimal import Decimal
from email.message import Message
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import Envelope

from tests.support.host import Response, StrictHost, completion
from tests.support.mail_servers import HOST
from tests.support.servers import free_port
from tools.drill import plan

EUROS_PER_MILLION = 1
# Close to the most that the product reserves, so that the budget's check has little slack.
BYTES_PER_TOKEN, OUTPUT_TOKENS = 3.2, 1000
GARBAGE = [b"<html>Bad gateway</html>", b'{"choices": [', b"\xff\xfe\x00", b'{"choices": []}', b""]
WORKSHOP_TIME = ZoneInfo("Indian/Reunion")


class Hook:
    """Runs an action once, while a worker waits for this server's answer."""

    def __init__(self) -> None:
        self._actions: list[Callable[..., None]] = []
        self.fired = threading.Event()

    def set(self, action: Callable[..., None]) -> None:
        self.fired.clear()
        self._actions.append(action)

    def fire(self, *arguments: object) -> None:
        try:
            action = self._actions.pop()
        except IndexError:
            return
        action(*arguments)
        self.fired.set()


class Call(NamedTuple):
    request: int
    worker: str
    host_error: str
    tokens: int  # billed
    budget: Decimal  # in force when it came
    day: date

    @property
    def cost(self) -> Decimal:
        return Decimal(self.tokens) * EUROS_PER_MILLION / 1_000_000


class ModelHost(StrictHost):
    def __init__(self, requests: list[plan.Request]) -> None:
        super().__init__()
        self.calls: list[Call] = []
        self.hook, self.budget = Hook(), Decimal(0)
        self._planned, self._caller = requests, threading.local()
        self.will(self._answer)

    def respond(self, path: str, headers: Message, raw: bytes) -> Response:
        self.requests.clear()  # a long drill would keep every prompt
        self._caller.name = headers["authorization"].removeprefix("Bearer ")  # each has its key
        return super().respond(path, headers, raw)

    def _answer(self, body: dict[str, Any]) -> Response:
        prompt = json.dumps([body["messages"], body["tools"]], ensure_ascii=False)
        request = self._planned[plan.number_in(prompt)]
        earlier = sum(call.request == request.number for call in self.calls)
        host_error = request.host_errors[earlier] if earlier < len(request.host_errors) else ""
        read = int(len(prompt.encode()) / BYTES_PER_TOKEN)
        billed = 0 if host_error in ("429", "500") else read + OUTPUT_TOKENS
        today = datetime.now(WORKSHOP_TIME).date()
        self.calls.append(
            Call(request.number, self._caller.name, host_error, billed, self.budget, today)
        )
        self.hook.fire(self._caller.name)

        rng = random.Random(f"{request.number} {earlier}")
        if not billed:
            return Response(
                status=int(host_error), headers={"retry-after": 1} if host_error == "429" else {}
            )
        if host_error == "garbage":
            return Response(rng.choice(GARBAGE))
        turn = sum(message["role"] == "assistant" for message in body["messages"])
        usage = {"prompt_tokens": read, "completion_tokens": OUTPUT_TOKENS, "total_tokens": billed}
        reply = completion(request.job.turns[min(turn, len(request.job.turns) - 1)], usage=usage)
        return Response(reply, delay=rng.uniform(0.05, 0.5), trickle=host_error == "trickle")


class MailServer:
    def __init__(self) -> None:
        self.port = free_port()
        self.received: list[bytes] = []
        self.url, self.hook, self._running = f"smtp://{HOST}:{self.port}", Hook(), ExitStack()

    def start(self) -> None:
        controller = Controller(
            self, HOST, self.port, server_hostname="localhost", ready_timeout=60
        )
        controller.start()
        self._running.callback(controller.stop)

    def stop(self) -> None:
        self._running.close()

    async def handle_DATA(self, server: object, session: object, envelope: Envelope) -> str:
        assert isinstance(envelope.content, bytes)
        self.received.append(envelope.content)
        self.hook.fire()  # the mail is kept, and its sender has not heard so
        return "250 OK"
