from typing import Any

from django.core.management import CommandParser

from quoting.audit.log import OPERATOR
from quoting.commands.base import ChiffreurCommand
from quoting.workshop import team
from quoting.workshop.links import link


class Command(ChiffreurCommand):
    help = "Print a one-time link that sets an account's password."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email")

    def run(self, **options: Any) -> None:
        member = team.member_with(options["email"])
        self.stdout.write(link("owner:reset", *team.reset_link_arguments(member, OPERATOR)))
