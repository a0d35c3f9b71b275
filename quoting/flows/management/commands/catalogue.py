from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import Any

from django.core.management import CommandParser
from django.utils.translation import gettext as _

from quoting.audit.log import OPERATOR
from quoting.catalogue.explain import euros
from quoting.catalogue.importing import import_file
from quoting.catalogue.store import open_catalogue
from quoting.flows.management.base import ChiffreurCommand, add_json_option
from quoting.pricing.refusals import Refusal
from quoting.workshop import versions


class Command(ChiffreurCommand):
    help = "Import a supplier's price list, or search the parts."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        importing = actions.add_parser("import", help="replace a supplier's list with a CSV file")
        importing.add_argument("file", type=Path)
        importing.add_argument("--supplier", required=True, metavar="KEY")
        importing.add_argument(
            "--date", type=date.fromisoformat, metavar="YYYY-MM-DD", help="the list's own date"
        )
        searching = actions.add_parser("search", help="find parts, best first")
        searching.add_argument("words", nargs="+")
        searching.add_argument("--limit", type=int, default=20)
        add_json_option(importing)
        add_json_option(searching)

    def run(self, **options: Any) -> None:
        (self._import if options["action"] == "import" else self._search)(options)

    def _import(self, options: dict[str, Any]) -> None:
        report = import_file(
            options["file"], options["supplier"], versions.current(), OPERATOR, options["date"]
        )
        if options["json"]:
            self.write_json(asdict(report) | {"skipped": [row._asdict() for row in report.skipped]})
            return
        counts = _(
            "List of %(listed_on)s. Added: %(added)d. Changed: %(changed)d. "
            "Unchanged: %(unchanged)d. Vanished: %(vanished)d."
        )
        self.stdout.write(counts % asdict(report))
        if report.ignored_columns:
            self.stdout.write(_("Columns not used: %s") % ", ".join(report.ignored_columns))
        for skipped in report.skipped:
            self.stdout.write(str(skipped))

    def _search(self, options: dict[str, Any]) -> None:
        catalogue = open_catalogue(versions.current().config)
        offers = catalogue.search(" ".join(options["words"]), max(1, options["limit"]))
        for offer in offers:
            if options["json"]:
                self.write_json({"item": offer.item, "label": offer.label})
            else:
                price = offer.price
                shown = price.code if isinstance(price, Refusal) else euros(price.unit_price)
                self.stdout.write(f"{offer.item:<22} {offer.label:<52} {shown:>16}")
        if not offers and not options["json"]:
            self.stdout.write(_("No part matches."))
