"""Figures for Prometheus. They are read from the database, so that any process gives the same."""

from collections.abc import Iterator

from django.db.models import Count, Max, Min, Sum
from django.utils import timezone
from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from quoting.audit.models import Entry
from quoting.desk import unsent_letters
from quoting.enquiries.models import Enquiry, State
from quoting.enquiries.states import WAITING_FOR_STAFF
from quoting.evaluation import spot_checks
from quoting.operations.backup.last_backup import last_good
from quoting.operations.monitoring import health
from quoting.runs.models import DailySpend, Run
from quoting.workshop import versions


class Figures(Collector):
    def collect(self) -> Iterator[Metric]:
        up = _gauge("up", "Whether a part that is in use works", "part")
        for check in health.current():
            if check.state != "unused":
                up.add_metric([check.part], not check.is_failing)
        yield up
        yield from _work()
        yield from _spending()
        moment = made_at.timestamp() if (made_at := last_good()) else 0
        yield _value("last_backup_timestamp_seconds", "When one was last made, or 0", moment)


def exposition() -> bytes:
    return generate_latest(Figures())


def _work() -> Iterator[Metric]:
    states = (State.WORKING, *WAITING_FOR_STAFF)
    waiting = Enquiry.objects.filter(state__in=states).values_list("state")
    found = {row[0]: row[1:] for row in waiting.annotate(Count("pk"), Min("state_since"))}
    counts = _gauge("requests", "Requests that wait for the agent or for staff", "state")
    waits = _gauge("longest_wait_seconds", "How long the oldest of them has waited", "state")
    for state in states:
        count, since = found.get(state, (0, timezone.now()))
        counts.add_metric([state], count)
        waits.add_metric([state], round((timezone.now() - since).total_seconds()))
    yield from (counts, waits)
    yield _value("unsent_mails", "Mails in the outbox", unsent_letters.unsent().count())
    wrong, graded = spot_checks.rate()
    yield _value("graded_quotes", "Recent automatic quotes that staff have graded", graded)
    yield _value("wrong_quotes", "Those of them that were wrong", wrong)
    yield _total("runs", "Runs of the agent", Run.objects.aggregate(n=Max("pk"))["n"])
    yield _total("audit_entries", "Audit entries", Entry.objects.aggregate(n=Max("pk"))["n"])


def _spending() -> Iterator[Metric]:
    spent = DailySpend.objects.aggregate(cost=Sum("cost"))["cost"] or 0
    # Not a counter: what is held for a call in flight is partly given back.
    yield _value("model_cost_euros", "What the model has cost in all", float(spent))
    if version := versions.latest():
        today = DailySpend.objects.filter(day=version.config.today()).first()
        left = version.config.stop.daily_budget - (today.cost if today else 0)
        yield _value("budget_left_euros", "What remains of today's budget", float(left))


def _gauge(name: str, meaning: str, label: str) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"chiffreur_{name}", meaning, labels=[label])


def _value(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"chiffreur_{name}", meaning, value)


def _total(name: str, meaning: str, value: int | None) -> Metric:
    return CounterMetricFamily(f"chiffreur_{name}", meaning, value or 0)
