from typing import Any

from django.core.management import CommandParser
from django.utils.translation import gettext as _

from quoting.audit.log import OPERATOR
from quoting.commands.base import ChiffreurCommand
from quoting.quotes import numbering
from quoting.workshop import versions
from quoting.workshop.errors import Refused


class Command(ChiffreurCommand):
    help = "Print the next quote's number, or skip numbers that were given after a backup."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--after", metavar="NUMBER", help="the last one that a customer has")

    def run(self, **options: Any) -> None:
        year = versions.current().config.today().year
        if options["after"] is not None:
            number = numbering.parse(options["after"])
            if number.year > year:
                raise Refused(_("That number is of a year to come."))
            numbering.continue_after(number, OPERATOR)
        self.stdout.write(_("The next quote will be %s.") % str(numbering.next_number(year)))
