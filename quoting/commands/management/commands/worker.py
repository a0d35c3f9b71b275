from argparse import SUPPRESS
from typing import Any

from django.core.management import CommandParser

from quoting.background import periodic
from quoting.commands.base import BackgroundCommand
from quoting.operations.processes import workers
from quoting.outbox import accounts


class Command(BackgroundCommand):
    help = "Answer requests, and send and fetch mail. Run any number, on any machine."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--with-parent", action="store_true", help=SUPPRESS)

    def handle(self, *args: Any, **options: Any) -> None:
        if options["with_parent"]:
            workers.stop_with_parent()
        super().handle(*args, **options)

    def run(self, **options: Any) -> None:
        accounts.check_environment()
        if not periodic.stopping.is_set():
            workers.work()
