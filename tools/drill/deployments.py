"""An installation and its servers, in either of the two shapes, with the means to break them."""

import os
import signal
import sqlite3
import threading
from abc import abstractmethod
from contextlib import ExitStack, closing, suppress
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path
from subprocess import Popen
from typing import Any

import psycopg
import redis

from tests.support.installation import Installation, Site, children, has_ended, kill_group
from tests.support.mail_servers import PASSWORD, USER, dovecot
from tests.support.servers import free_port, postgresql_cluster, redis_server, wait_for
from tools.drill.plan import Request
from tools.drill.servers import EUROS_PER_MILLION, MailServer, ModelHost

TIMEOUT_SECONDS = 300  # for anything that must happen; only a failing drill waits so long
MAX_TOKENS = 14_000
LIMITS = {"max_seconds": 6, "max_tokens": MAX_TOKENS, "max_cost": "0.014"}
SET_UP = """
from django.core.management import call_command
from quoting.imports import import_jobs
from quoting.setup.demo import DEMO, install_demo
from quoting.outbox.accounts import secret_name
from quoting.workshop import editing, vault
call_command("migrate", verbosity=0)
if install_demo("operator"):  # an upload, for a worker that has no access to the file
    import_jobs.start("pei", "preview", "operator", "pei.csv", (DEMO / "pei.csv").read_bytes())
def edit(document):
    for name, changes in {sections!r}.items():
        document[name] = document.get(name, {{}}) | changes
config = editing.change("operator", edit).config
vault.store(secret_name("secret", config), {password!r}, "operator")
"""


class Deployment(ExitStack):
    def __init__(self, folder: Path, requests: list[Request]) -> None:
        super().__init__()
        self.folder, self.requests, self.port = folder, requests, free_port()
        self.processes: dict[str, Popen[bytes]] = {}

    @abstractmethod
    def install(self) -> Installation: ...

    @abstractmethod
    def start(self) -> None: ...

    @abstractmethod
    def kill_workers(self, only: str | None = None) -> int:
        """Returns how many were killed."""

    @abstractmethod
    def restart_workers(self) -> None: ...

    @abstractmethod
    def empty_broker(self) -> int:
        """Returns how many messages were lost."""

    @abstractmethod
    def connect(self) -> sqlite3.Connection | psycopg.Connection[Any]: ...

    @abstractmethod
    def literal(self, moment: datetime) -> str:
        """The moment as this database's SQL spells it."""

    def open(self, budget: Decimal) -> None:
        self.host = self.enter_context(ModelHost(self.requests))
        threading.Thread(target=self.host.serve_forever, args=(0.01,), daemon=True).start()
        self.callback(self.host.shutdown)
        self.smtp = MailServer()
        self.smtp.start()
        self.callback(self.smtp.stop)
        self.mailbox = self.enter_context(dovecot())
        self.installation = self.install()
        self.installation.use_model(self.host)
        self.installation.env |= {"EMAIL_URL": self.smtp.url, "CHIFFREUR_FORM_RATE": "1000000"}
        self.callback(lambda: [kill_group(process) for process in self.processes.values()])
        self.set_budget(budget)
        self.start()

    def set_budget(self, euros: Decimal | int) -> None:
        self.host.budget = Decimal(euros)  # first, since it only ever rises
        prices = dict.fromkeys(("input_price", "output_price"), EUROS_PER_MILLION)
        sections = {
            "stop": LIMITS | {"daily_budget": str(euros)},
            "model": {"name": self.host.model, "url": self.host.url, **prices},
            "mail": {
                **{"address": USER, "imap_host": self.mailbox.host, "imap_port": self.mailbox.port},
                **{"imap_security": "none", "fetch_every_seconds": 1},
                **dict.fromkeys(("replies_per_hour", "others_per_hour"), 100_000),
            },
        }
        self.installation.python(SET_UP.format(sections=sections, password=PASSWORD))

    def launch(self, name: str, *arguments: object, **variables: str) -> None:
        self.processes[name] = self.installation.start(
            f"{name}.log", *arguments, CHIFFREUR_MODEL_KEY=name, **variables
        )

    def start_site(self, *options: str) -> None:
        self.launch("site", "serve", "--port", self.port, *options)
        url = f"http://127.0.0.1:{self.port}"
        self.site = Site(url, self.processes["site"], self.folder / "site.log")
        wait_for(self.site.is_ready, TIMEOUT_SECONDS)

    def count(self, query: str) -> int:
        return int(self.rows(f"SELECT count(*) FROM {query}")[0][0])

    def rows(self, query: str, *moments: datetime) -> list[Any]:
        with closing(self.connect()) as database:
            cursor = database.execute(query.format(*map(self.literal, moments)))
            return cursor.fetchall() if cursor.description else []

    def stop(self) -> dict[str, int]:
        """The exit status of each process, once told to stop."""
        for process in self.processes.values():
            process.terminate()
        return {name: process.wait(TIMEOUT_SECONDS) for name, process in self.processes.items()}


class Embedded(Deployment):
    """`serve` alone, on SQLite and the embedded broker."""

    name = "SQLite and the embedded broker, one `serve`"

    def install(self) -> Installation:
        return Installation(self.folder)

    def start(self) -> None:
        self.start_site()

    def kill_workers(self, only: str | None = None) -> int:
        killed = children(self.processes["site"])
        for pid in killed:
            os.kill(pid, signal.SIGKILL)
        return len(killed)

    def restart_workers(self) -> None:
        """Does nothing, since `serve` restarts its own worker."""

    def kill_site(self) -> None:
        """Kill `serve` alone, and wait for its worker to notice and end."""
        site = self.processes["site"]
        orphans = wait_for(lambda: children(site), TIMEOUT_SECONDS)
        site.kill()
        wait_for(lambda: all(map(has_ended, orphans)), TIMEOUT_SECONDS)
        site.wait()

    def empty_broker(self) -> int:
        lost = 0
        for message in (self.folder / "data/broker").glob("*.msg"):
            with suppress(FileNotFoundError):
                message.unlink()
                lost += 1
        return lost

    def connect(self) -> sqlite3.Connection:
        return sqlite3.connect(self.folder / "data/chiffreur.sqlite3", 60, isolation_level=None)

    def literal(self, moment: datetime) -> str:
        return f"'{moment.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f}'"


class Distributed(Deployment):
    """The site, the scheduler, and two workers that have empty data folders of their own."""

    name = "PostgreSQL and Redis, two workers with no shared folder"
    workers = ("worker-a", "worker-b")

    def install(self) -> Installation:
        port, self._postgresql = self.enter_context(postgresql_cluster())
        self.database, self.broker = (self.enter_context(ExitStack()) for _ in range(2))
        self.start_database()
        self._redis_port = free_port()
        installation = Installation(self.folder, port)
        installation.env["REDIS_URL"] = self.start_broker()
        return installation

    def start(self) -> None:
        self.restart_workers()
        self.launch("scheduler", "scheduler")
        self.start_site("--only-site")

    def start_database(self) -> None:
        self._server = self.database.enter_context(self._postgresql())

    def stop_database(self, crash: bool) -> None:
        if crash:
            self._server.send_signal(signal.SIGQUIT)  # no checkpoint: it recovers at its start
        self.database.close()

    def start_broker(self) -> str:
        return str(self.broker.enter_context(redis_server(self._redis_port)))

    def kill_workers(self, only: str | None = None) -> int:
        names = [only] if only else self.workers
        self._killed = [self.processes[name] for name in names]
        for process in self._killed:
            kill_group(process)
        return len(names)

    def restart_workers(self) -> None:
        """Restart only those that the drill killed, so that a crash shows at the end."""
        for name in self.workers:
            if name not in self.processes or self.processes[name] in self._killed:
                self.launch(name, "worker", **self.installation.elsewhere(name))

    def empty_broker(self) -> int:
        with redis.Redis("127.0.0.1", self._redis_port) as client:
            pipeline = client.pipeline()
            pipeline.llen("celery")
            pipeline.flushall()
            return int(pipeline.execute()[0])

    def connect(self) -> psycopg.Connection[Any]:
        return psycopg.connect(self.installation.env["DATABASE_URL"], autocommit=True)

    def literal(self, moment: datetime) -> str:
        return f"'{moment.isoformat()}'"
