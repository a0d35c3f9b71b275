from typing import Any

from django.core.management import CommandParser
from django.utils.translation import gettext as _

from quoting.audit.log import OPERATOR
from quoting.commands.base import ChiffreurCommand
from quoting.workshop import team, two_step


class Command(ChiffreurCommand):
    help = "Switch off two-step sign-in for an account whose phone is lost."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email")

    def run(self, **options: Any) -> None:
        two_step.switch_off(team.member_with(options["email"]), OPERATOR)
        self.stdout.write(_("Two-step sign-in is off."))
