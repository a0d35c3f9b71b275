"""An installation and its servers, in either of the two shapes, with the means to break them."""

import os
import signal
import sqlite3
import threading
from contextlib import ExitStack, closing, suppress
from datetime import UTC
from decimal import Decimal

import psycopg
import redis

from tests.support.installation import Installation, Site, children, has_ended, kill_group
from tests.support.mail_servers import PASSWORD, USER, dovecot
from tests.support.servers import free_port, postgresql_cluster, redis_server, wait_for
from tools.drill.peers import EUROS_PER_MILLION, MailServer, ModelHost

PATIENCE = 300  # seconds for anything that must happen; only a failing drill waits so long
LIMITS = {"max_seconds": 6, "max_tokens": 14_000, "max_cost": "0.014"}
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


class Stage(ExitStack):
    def __init__(self, folder, requests):
        super().__init__()
        self.folder, self.requests, self.port = folder, requests, free_port()
        self.processes = {}

    def open(self, budget):
        self.host = self.enter_context(ModelHost(self.requests))
        threading.Thread(target=self.host.serve_forever, args=(0.01,), daemon=True).start()
        self.callback(self.host.shutdown)
        self.post = MailServer()
        self.post.start()
        self.callback(self.post.stop)
        self.mailbox = self.enter_context(dovecot())
        self.installation = self.install()
        self.installation.use_model(self.host)
        self.installation.env |= {"EMAIL_URL": self.post.url, "CHIFFREUR_FORM_RATE": "1000000"}
        self.callback(lambda: [kill_group(process) for process in self.processes.values()])
        self.set_budget(budget)
        self.start()

    def set_budget(self, euros):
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

    def launch(self, name, *arguments, **variables):
        self.processes[name] = self.installation.start(
            f"{name}.log", *arguments, CHIFFREUR_MODEL_KEY=name, **variables
        )

    def start_site(self, *options):
        self.launch("site", "serve", "--port", self.port, *options)
        url = f"http://127.0.0.1:{self.port}"
        self.site = Site(url, self.processes["site"], self.folder / "site.log")
        wait_for(self.site.is_ready, PATIENCE)

    def count(self, query):
        return self.rows(f"SELECT count(*) FROM {query}")[0][0]

    def rows(self, query, *moments):
        with closing(self.connect()) as database:
            cursor = database.execute(query.format(*map(self.literal, moments)))
            return cursor.fetchall() if cursor.description else []

    def stop(self):
        """The exit status of each process, once told to stop."""
        for process in self.processes.values():
            process.terminate()
        return {name: process.wait(PATIENCE) for name, process in self.processes.items()}


class Embedded(Stage):
    """`serve` alone, on SQLite and the embedded broker."""

    name = "SQLite and the embedded broker, one `serve`"

    def install(self):
        return Installation(self.folder)

    def start(self):
        self.start_site()

    def kill_workers(self, only=None):
        killed = children(self.processes["site"])
        for pid in killed:
            os.kill(pid, signal.SIGKILL)
        return len(killed)

    def restart_workers(self):
        """`serve` sees to it."""

    def kill_site(self):
        """Its worker is left to notice."""
        site = self.processes["site"]
        orphans = wait_for(lambda: children(site), PATIENCE)
        site.kill()
        wait_for(lambda: all(map(has_ended, orphans)), PATIENCE)
        site.wait()

    def empty_broker(self):
        lost = 0
        for message in (self.folder / "data/broker").glob("*.msg"):
            with suppress(FileNotFoundError):
                message.unlink()
                lost += 1
        return lost

    def connect(self):
        return sqlite3.connect(self.folder / "data/chiffreur.sqlite3", 60, isolation_level=None)

    def literal(self, moment):
        return f"'{moment.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f}'"


class Spread(Stage):
    """The site, the scheduler, and two workers that have empty data folders of their own."""

    name = "PostgreSQL and Redis, two workers with no shared folder"
    workers = ("worker-a", "worker-b")

    def install(self):
        port, self._postgresql = self.enter_context(postgresql_cluster())
        self.database, self.broker = (self.enter_context(ExitStack()) for _ in range(2))
        self.start_database()
        self._redis_port = free_port()
        installation = Installation(self.folder, port)
        installation.env["REDIS_URL"] = self.start_broker()
        return installation

    def start(self):
        self.restart_workers()
        self.launch("scheduler", "scheduler")
        self.start_site("--only-site")

    def start_database(self):
        self._server = self.database.enter_context(self._postgresql())

    def stop_database(self, crash):
        if crash:
            self._server.send_signal(signal.SIGQUIT)  # no checkpoint: it recovers at its start
        self.database.close()

    def start_broker(self):
        return self.broker.enter_context(redis_server(self._redis_port))

    def kill_workers(self, only=None):
        names = [only] if only else self.workers
        self._killed = [self.processes[name] for name in names]
        for process in self._killed:
            kill_group(process)
        return len(names)

    def restart_workers(self):
        """Only those that the drill killed: one that died by itself must show at the end."""
        for name in self.workers:
            if name not in self.processes or self.processes[name] in self._killed:
                self.launch(name, "worker", **self.installation.elsewhere(name))

    def empty_broker(self):
        with redis.Redis("127.0.0.1", self._redis_port) as client:
            return client.pipeline().llen("celery").flushall().execute()[0]

    def connect(self):
        return psycopg.connect(self.installation.env["DATABASE_URL"], autocommit=True)

    def literal(self, moment):
        return f"'{moment.isoformat()}'"
