from typing import Any

from django.core.management import CommandParser

from quoting.commands.base import ChiffreurCommand
from quoting.commands.bulk import add_mend_option, cleaning_up_if_stopped
from quoting.operations.backup.moving import move


class Command(ChiffreurCommand):
    help = "Copy the SQLite database into an empty PostgreSQL one. Stop the site first."
    runs_alone = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "url", help="postgres://user@host/name; PGPASSWORD can give the password"
        )
        add_mend_option(parser)

    def run(self, **options: Any) -> None:
        with cleaning_up_if_stopped():
            said = move(options["url"], options["mend_text"])
        self.stdout.write("\n".join(said))
