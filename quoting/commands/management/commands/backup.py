from typing import Any

from django.core.management import CommandParser
from django.utils.translation import gettext as _

from quoting.commands.base import ChiffreurCommand
from quoting.commands.bulk import cleaning_up_if_stopped
from quoting.operations import readiness
from quoting.operations.backup import making


class Command(ChiffreurCommand):
    help = "Write the database, uploads, memory and keys to one file. The site can keep running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", help="a new file, or FOLDER/ for a dated one")

    def prepare_database(self) -> None:
        if (
            not readiness.pending_migrations()
        ):  # just before migrating is when a backup is most wanted
            super().prepare_database()

    def run(self, **options: Any) -> None:
        with cleaning_up_if_stopped():
            made = making.back_up(options["file"])
        for warning in made.warnings:
            self.stderr.write(warning)
        self.stdout.write(_("Backup written and checked: %s") % made.path)
        self.stdout.write(
            _("It holds customers' data and the secret key. Keep a private copy elsewhere.")
        )
