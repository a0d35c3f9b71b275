from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management import CommandParser
from django.utils.translation import gettext as _
from pydantic import ValidationError

from quoting.audit.log import OPERATOR
from quoting.commands.base import ChiffreurCommand, add_json_option
from quoting.evaluation import cases, running, score_wording, scores
from quoting.evaluation.scores import Result
from quoting.memory import writing
from quoting.runs import model_host, preparation
from quoting.setup.demo import DEMO
from quoting.workshop import versions
from quoting.workshop.errors import Refused
from quoting.workshop.files import read_text


class Command(ChiffreurCommand):
    help = "Run cases through the agent and score them. No enquiry is made, and nothing is sent."

    def add_arguments(self, parser: CommandParser) -> None:
        source = parser.add_mutually_exclusive_group(required=True)
        source.add_argument("cases", nargs="?", type=Path, help="JSON Lines, one case a line")
        source.add_argument("--demo", action="store_true", help="the demo workshop's cases")
        parser.add_argument("--repeat", type=int, default=1, metavar="K")
        which = parser.add_mutually_exclusive_group()
        which.add_argument("--reader", action="store_true", help="use the built-in reader")
        which.add_argument("--model", default="", help="another model on the workshop's host")
        parser.add_argument("--against", type=Path, metavar="FILE", help="an earlier --json output")
        add_json_option(parser)

    def run(self, **options: Any) -> None:
        version = versions.current()
        path = DEMO / "cases.jsonl" if options["demo"] else options["cases"]
        found = cases.parse(read_text(path, cases.MAX_MEGABYTES))
        attempts = running.attempts_of(found, options["repeat"])
        earlier = list(_earlier(options["against"])) if options["against"] else None
        host = None if options["reader"] else model_host.configured_host(version.config)
        name = options["model"] or (host.model if host else "")
        results: list[Result] = []
        model = running.model_named(name, version.config)
        preparation.train(version.config, self.stderr.write)
        if model:
            writing.take_in_hand_edits()
        for result in running.run(attempts, model, version, OPERATOR):
            results.append(result)
            self._show(result, f"{len(results)}/{len(attempts)}", options["json"])
        summary = scores.summary(results)
        changes = scores.compare(earlier, results)._asdict() if earlier is not None else {}
        if options["json"]:
            self.write_json(summary | {"model": name} | changes)
            return
        self.stdout.write("\n" + (name or _("The built-in reader")))
        for label, value in score_wording.figures(summary):
            self.stdout.write(f"{label:<42} {value}")
        for kind, names in changes.items():
            self.stdout.write(f"{score_wording.CHANGES[kind]!s:<42} {', '.join(names) or '—'}")

    def _show(self, result: Result, place: str, as_json: bool) -> None:
        if as_json:
            self.write_json(result.model_dump(mode="json"))
        else:
            detail = "" if result.passed else f"{result.outcome}: {result.answer}"
            self.stdout.write(
                f"{place:>9} {result.id:<24} {score_wording.verdict(result)} {detail}".rstrip()
            )
        self.stdout.flush()


def _earlier(path: Path) -> Iterator[Result]:
    for _number, document in cases.json_lines(read_text(path, cases.MAX_MEGABYTES)):
        try:
            if "cases" not in document:
                yield Result.model_validate(document)
        except ValidationError as error:
            raise Refused(_("%s is not the output of “evaluate --json”.") % path) from error
