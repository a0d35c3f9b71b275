from contextlib import contextmanager
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from brain.changes import Decision
from brain.documents import defaults
from brain.facts import Event, Fact, What
from brain.findings import CodedRefusal
from brain.proposals.policy import Answer
from brain.snapshot import Snapshot

START = datetime(2027, 1, 4, 9, tzinfo=ZoneInfo("Indian/Reunion"))


def at(days=0, **more):
    return START + timedelta(days=days, **more)


def on(days=0):
    return at(days).date()


def run(number, days=0, agent="devis", facts=None, thread=""):
    facts = facts or [Fact(What.JOBS, ("chaine",)), Fact(What.SENT, (f"2027-{number:04}",))]
    return Event(f"run:{number}", agent, at(days), tuple(facts), thread)


def decision(number, days=0):
    return Decision(f"decision:{number}", "user:1", at(days))


def answer_to(card, accepted, now):
    return Answer(*card.key, card.category, accepted, now)


def snapshot(files=None):
    return Snapshot("c0ffee", defaults.first_files(on()) | (files or {}))


def codes(findings):
    return sorted({finding.code for finding in findings})


@contextmanager
def refused(*expected):
    with pytest.raises(CodedRefusal) as caught:
        yield
    assert codes(caught.value.findings) == sorted(expected)
