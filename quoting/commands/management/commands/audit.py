from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser
from django.utils.translation import gettext as _

from quoting.audit.export import export
from quoting.audit.log import OPERATOR
from quoting.audit.verification import BrokenChain, reset_checkpoint, verdict
from quoting.commands.base import ChiffreurCommand, add_json_option
from quoting.evaluation.replaying import replay


class Command(ChiffreurCommand):
    help = "Check or export the audit log."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        actions.add_parser("verify", help="check the whole chain, and its checkpoint")
        actions.add_parser("reset-checkpoint", help="take the log as it stands, and log that")
        exporting = actions.add_parser("export", help="write one JSON Lines file a day")
        exporting.add_argument("folder", type=Path)
        replaying = actions.add_parser("replay", help="price past quotes again from the log")
        replaying.add_argument("enquiry", type=int, nargs="?", help="its number; all by default")
        add_json_option(replaying)

    def run(self, **options: Any) -> None:
        if options["action"] == "replay":
            self._replay(options["enquiry"], options["json"])
            return
        if options["action"] == "export":
            for path in export(options["folder"]):
                self.stdout.write(str(path))
            return
        if options["action"] == "reset-checkpoint" and not reset_checkpoint(OPERATOR):
            self.stdout.write(_("The checkpoint matches the log, and was left as it is."))
        try:
            self.stdout.write(verdict())
        except BrokenChain as error:
            raise CommandError(error) from error

    def _replay(self, enquiry: int | None, as_json: bool) -> None:
        count, different = 0, []
        for each in replay(enquiry):
            count += 1
            different += [] if each.is_the_same else [f"{each.enquiry}/{each.revision}"]
            if as_json:
                self.write_json(each._asdict() | {"same": each.is_the_same})
        if different:
            raise CommandError(_("These give other figures: %s.") % ", ".join(different))
        if enquiry and not count:
            raise CommandError(_("The log holds no quote for request %d.") % enquiry)
        if not as_json:
            self.stdout.write(_("Quotes replayed to the same figures: %d.") % count)
