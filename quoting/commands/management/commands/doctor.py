from dataclasses import asdict
from typing import Any

from django.core.management import CommandError, CommandParser
from django.utils.translation import gettext as _

from quoting.commands.base import ChiffreurCommand, add_json_option
from quoting.operations.monitoring import doctor

MARKS = {"good": "✓", "unused": "–", "warning": "!", "failing": "✗"}


class Command(ChiffreurCommand):
    help = "Name each thing that is wrong, and its fix. It makes one model call."

    def add_arguments(self, parser: CommandParser) -> None:
        add_json_option(parser)

    def prepare_database(self) -> None:
        """Does nothing. The database is one of the things to examine."""

    def run(self, **options: Any) -> None:
        failing = 0
        for check in doctor.examine():
            failing += check.is_failing
            if options["json"]:
                self.write_json(asdict(check))
                continue
            detail = _("Not in use") if check.state == "unused" else check.problem
            self.stdout.write(f"{MARKS[check.state]} {check.title:<24} {detail}".rstrip())
            if check.fix:
                self.stdout.write(f"{'→':>26} {check.fix}")
        if failing:
            raise CommandError(_("Things to fix: %d.") % failing)
