"""A day's logs as an owner reads them. The files keep the codes, which are counted and searched."""

import re
from datetime import date

from quoting.catalogue.explain import CAUSES
from quoting.enquiries.reasons import in_general
from quoting.memory import reading
from quoting.pricing.refusals import Cause

# Elsewhere, the same word could be the key of one of the owner's jobs.
_DECISION = re.compile(r"^- Décidé \(observé\) : .*", re.MULTILINE)
_KEY = re.compile(r",? (\w+)(?=,|$)")


def in_words(day: date) -> dict[str, str]:
    return {
        path: _DECISION.sub(lambda line: _KEY.sub(_spelt_out, line[0]), text)
        for path, text in reading.logs_of(day).items()
    }


def _spelt_out(key: re.Match[str]) -> str:
    wording = _wording(key[1])
    return f"\n  - {wording}" if wording else key[0]


def _wording(code: str) -> str:
    """A code's wording without details, which no log holds: they can be a customer's words."""
    return str(CAUSES[Cause(code)]) if code in CAUSES else in_general(code)
