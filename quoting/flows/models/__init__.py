from quoting.flows.models.checks import Evaluation, SpotCheck, StoredCase
from quoting.flows.models.outside import Submission
from quoting.flows.models.post import Delivery, Letter, Mailbox, MailKind, Received
from quoting.flows.models.processes import Heartbeat, Installation
from quoting.flows.models.work import DailySpend, ImportJob, ImportState, Leased, Run, WatchedFolder

__all__ = [
    "DailySpend",
    "Delivery",
    "Evaluation",
    "Heartbeat",
    "ImportJob",
    "ImportState",
    "Installation",
    "Leased",
    "Letter",
    "MailKind",
    "Mailbox",
    "Received",
    "Run",
    "SpotCheck",
    "StoredCase",
    "Submission",
    "WatchedFolder",
]  # fmt: skip
