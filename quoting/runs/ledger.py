"""A run's record in the database: its usage, the day's budget and the audit log, step by step."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from decimal import Decimal

from django.db.models import F

from quoting.agent.arguments import BY_TOOL
from quoting.agent.outcome import Notes, ToolUse
from quoting.agent.transcript import HostError, Message, Model, Reply, ToolSpec, Usage
from quoting.audit.log import AGENT, audited, record
from quoting.background import leases
from quoting.enquiries.reasons import Reason
from quoting.enquiries.states import is_erased
from quoting.runs import budget
from quoting.runs.models import Run
from quoting.workshop import versions
from quoting.workshop.versions import Version


class NoMoreCalls(Exception):
    def __init__(self, reason: Reason) -> None:
        super().__init__(reason)
        self.reason = reason


class DatabaseLedger:
    def __init__(self, run: Run, version: Version, notes: Notes, memory: str) -> None:
        self._memory = memory  # the commit that the briefing came from
        self._run, self._version, self._notes = run, version, notes
        self._started = time.monotonic() - run.seconds
        self._day = version.config.today()
        self._logged = 0  # messages of the transcript that the log already holds

    def calling(
        self, model: Model, transcript: Sequence[Message], tools: Sequence[ToolSpec], held: Usage
    ) -> None:
        if not model.name:  # the built-in reader sends nothing and costs nothing
            return
        sent: dict[str, object] = {"messages": list(map(_logged, transcript[self._logged :]))}
        if not self._logged:
            sent["tools"] = tools
        with audited():
            config = versions.current().config  # a pause or a lower budget counts at once
            if config.sending.paused:
                raise NoMoreCalls(Reason.PAUSED)
            self._day = config.today()
            if not budget.reserve(held.cost, self._day, config):
                raise NoMoreCalls(Reason.DAILY_BUDGET)
            self.save(**_charged(held))
            facts = {"model": model.name, "tokens_held": held.tokens, "cost_held": held.cost}
            self._record("model.request", facts | {"memory": self._memory}, sent)
        self._logged = len(transcript)

    def called(
        self, model: Model, result: Reply | HostError, held: Usage, used: Usage, seconds: float
    ) -> None:
        facts: dict[str, object] = {"model": model.name, **_measures(seconds, used)}
        with audited():
            # Logged even if the run is no longer ours, since the call did take place.
            if isinstance(result, HostError):
                self._record("model.failure", facts | {"cause": str(result)})
            else:
                facts |= {"served_by": result.model, "rerouted": result.rerouted}
                said = {"calls": [asdict(call) for call in result.calls], "prose": result.prose}
                kind = "model.reply" if model.name else "reader.reply"
                self._record(kind, facts, None if is_erased(self._run.enquiry_id) else said)
            if model.name:
                budget.correct((used - held).cost, self._day)
                Run.objects.filter(pk=self._run.pk).update(**_charged(used - held))

    def used_tool(self, use: ToolUse) -> None:
        with audited():
            self.save()
            self.record_tool(use)

    def record_tool(self, use: ToolUse) -> None:
        # An invented name is the model's text, and so is kept out of the lasting facts.
        tool = use.call.name if use.call.name in BY_TOOL else "unknown"
        arguments = use.call.parsed or use.call.arguments
        self._record(
            "tool.call",
            {"tool": tool, **_measures(use.seconds, Usage())},
            {"arguments": arguments, "result": use.result},
        )

    def save(self, **changes: object) -> None:
        """Store the work so far, or raise LeaseLost."""
        seconds = time.monotonic() - self._started
        leases.write(self._run, notes=asdict(self._notes), seconds=seconds, **changes)

    def _record(
        self, kind: str, facts: Mapping[str, object], personal: Mapping[str, object] | None = None
    ) -> None:
        record(
            kind,
            AGENT,
            {"run": self._run.pk, **facts},
            personal=personal,
            enquiry_id=self._run.enquiry_id,
            config_version=self._version.number,
        )


def _charged(usage: Usage) -> dict[str, object]:
    """The field updates that add this usage to a run's row."""
    return {name: F(name) + getattr(usage, name) for name in ("turns", "tokens", "cost")}


def _logged(message: Message) -> dict[str, object]:
    """The message as it is logged, with a count in place of its photos, stored elsewhere."""
    return asdict(message) | {"pictures": len(message.pictures)}


def _measures(seconds: float, usage: Usage) -> dict[str, float | Decimal]:
    return {"duration_ms": round(seconds * 1000, 1), "tokens": usage.tokens, "cost": usage.cost}
