from typing import Any

from django.core.management import CommandError, CommandParser
from django.utils.translation import gettext as _

from quoting.commands.base import ChiffreurCommand
from quoting.memory import curation, problems, proposals, recall, routine, writing
from quoting.workshop import versions


class Command(ChiffreurCommand):
    help = "Read or check the agent's memory."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        briefing = actions.add_parser("briefing", help="print what the agent reads at start")
        briefing.add_argument("words", nargs="*", help="a request, to see the lessons it calls for")
        actions.add_parser("check", help="run the privacy gate and the format checks")
        actions.add_parser("mine", help="look for habits now, rather than tonight")

    def run(self, **options: Any) -> None:
        routine.catch_up(self.stderr.write)
        config = versions.current().config
        if options["action"] == "mine":
            self.stdout.write(_("Habits found: %d.") % proposals.mine(config))
        elif options["action"] == "briefing":
            briefing = recall.briefing_for_words(" ".join(options["words"]), config)
            self.stdout.write(briefing)
        else:
            self._check(curation.standing(config.today()))

    def _check(self, standing: curation.Standing) -> None:
        found = writing.check()
        for finding in found:
            self.stdout.write(problems.in_words(finding))
        verdict = _("Curation is due.") if standing.is_due else _("Curation is not due.")
        since = _("Days since the last one: %(days)d. New daily logs: %(new_logs)d.")
        self.stdout.write(f"{verdict} {since % vars(standing)}")
        if found:
            raise CommandError(_("Findings in the memory: %d.") % len(found))
        self.stdout.write(_("The memory passes every check."))
