"""A run's scores in plain words, for the command and the page alike."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from quoting.evaluation.scores import Result
from quoting.workshop.figures import euros, figure

CHANGES = {
    "broken": gettext_lazy("Passed before, and fail after"),
    "fixed": gettext_lazy("Failed before, and pass after"),
    "failing_otherwise": gettext_lazy("Still fail, in another way"),
    "not_in_both": gettext_lazy("In one run only"),
}


def figures(summary: Mapping[str, Any]) -> list[tuple[str, str]]:
    passes = [(_("Cases passed"), f"{summary['passed']} / {summary['cases']}")]
    if summary["attempts"] != summary["cases"]:
        passes = [
            (_("Cases passed in every repeat"), passes[0][1]),
            (_("Attempts passed"), f"{summary['attempts_passed']} / {summary['attempts']}"),
        ]
    return [
        *passes,
        (_("Wrong quotes sent"), figure(summary["wrong_sent"])),
        (_("Wrong quotes not doubted"), figure(summary["wrong_sound"])),
        (_("Needless hand-overs"), figure(summary["needless_hand_overs"])),
        (_("Model calls"), figure(summary["model_calls"])),
        (_("Tokens"), figure(summary["tokens"])),
        (_("Cost"), euros(round(summary["cost"], 4))),
        (_("Time"), f"{figure(str(round(summary['seconds'], 1)))} s"),
    ]


def verdict(result: Result) -> str:
    if result.passed:
        return _("passed")
    return _("wrong, and not doubted") if result.sound else _("failed")
