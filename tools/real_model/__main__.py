"""Run the demo's cases against a small model on your own server. See docs/evaluation.md.

It is `chiffreur evaluate --json` on a throwaway demo workshop in automatic mode, with limits that
suit one slow processor. Each tool call and its result is shown on standard error.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path
from typing import Any
from unittest.mock import patch

import django

LIMITS = {"max_seconds": 300, "max_turns": 2}
REPLY_TOKENS = 120  # enough for a job and its parts; a small model that loops would fill any length


def set_small_model_limits(document: dict[str, Any]) -> None:
    document["stop"].update(LIMITS)
    # With no look-up to spend its turns on, it has to answer.
    document.setdefault("tools", {})["max_calls"] = {"search_catalogue": 0, "get_price": 0}


def evaluate(cases: Path | None) -> None:
    from django.core.management import call_command

    from quoting.agent.hosted import client
    from quoting.agent.toolbox import Toolbox
    from quoting.agent.transcript import Call
    from quoting.setup.demo import DEMO, install_demo
    from quoting.workshop import editing

    use = Toolbox.use

    def use_and_show(toolbox: Toolbox, call: Call) -> object:
        used: Any = use(toolbox, call)
        result = getattr(used, "last_use", used).result
        print(call.name, " ".join(call.arguments.split()), "->", result, file=sys.stderr)
        return used

    call_command("migrate", verbosity=0)
    install_demo("operator")
    editing.change("operator", set_small_model_limits)
    with (
        patch.object(client, "MAX_OUTPUT_TOKENS", REPLY_TOKENS),
        patch.object(Toolbox, "use", use_and_show),
    ):
        call_command("evaluate", str(cases or DEMO / "cases.jsonl"), "--json")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url")
    parser.add_argument("model")
    parser.add_argument("--cases", type=Path)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            DJANGO_SETTINGS_MODULE="quoting.config.settings",
            CHIFFREUR_DATA=folder,
            CHIFFREUR_MODEL_URL=given.url,
            CHIFFREUR_MODEL=given.model,
            CHIFFREUR_MODEL_KEY="",
            DATABASE_URL="",
            REDIS_URL="",
        )
        django.setup()
        evaluate(given.cases)


main()
