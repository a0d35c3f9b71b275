from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser
from django.utils.translation import gettext as _

from quoting.audit.export import export
from quoting.audit.verification import BrokenChain, verify
from quoting.flows.management.base import ChiffreurCommand


class Command(ChiffreurCommand):
    help = "Check or export the audit log."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        actions.add_parser("verify", help="check the whole chain")
        exporting = actions.add_parser("export", help="write one JSON Lines file a day")
        exporting.add_argument("folder", type=Path)

    def run(self, **options: Any) -> None:
        if options["action"] == "export":
            for path in export(options["folder"]):
                self.stdout.write(str(path))
            return
        try:
            self.stdout.write(_("The chain is intact. Entries: %d.") % verify())
        except BrokenChain as error:
            raise CommandError(error) from error
