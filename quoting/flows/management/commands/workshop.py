from pathlib import Path
from typing import Any

from django.core.management import CommandParser
from django.utils.translation import gettext as _

from quoting.audit.log import OPERATOR
from quoting.flows.installation import load_workshop
from quoting.flows.management.base import ChiffreurCommand
from quoting.learning import writing
from quoting.workshop import toml_format, versions


class Command(ChiffreurCommand):
    help = "Load or print the workshop's configuration, as TOML."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        actions.add_parser("load", help="replace the configuration").add_argument("file", type=Path)
        actions.add_parser("dump", help="print the configuration")

    def run(self, **options: Any) -> None:
        if options["action"] == "dump":
            self.stdout.write(toml_format.dump(versions.current().config))
            return
        version = load_workshop(options["file"], OPERATOR)
        writing.open_if_new()
        facts = {"name": version.config.workshop.name, "number": version.number}
        self.stdout.write(
            _("%(name)s: version %(number)d of the configuration is in force.") % facts
        )
