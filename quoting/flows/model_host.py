"""Which model the workshop uses, and whether it works."""

import time
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from django.utils.translation import gettext as _

from quoting.agent.hosted.hosts import Host, choose_host
from quoting.agent.prompt import render
from quoting.agent.tool_specs import tool_specs
from quoting.agent.transcript import HostError, Message, Reply
from quoting.audit.log import audited, record
from quoting.flows import budget
from quoting.workshop import editing, vault
from quoting.workshop.configuration import Configuration
from quoting.workshop.errors import Refused
from quoting.workshop.sections import ModelChoice
from quoting.workshop.versions import Version

if TYPE_CHECKING:
    from quoting.agent.hosted.client import HostedModel

TEST_SECONDS = 20


class Probe(NamedTuple):
    problem: str  # empty if the model made the call that it was asked for
    seconds: float
    models: list[str]


def key_name(url: str) -> str:
    """Tied to the host, so that changing the address does not send the key elsewhere."""
    return f"model:{urlsplit(url).netloc}"


def configured_host(config: Configuration) -> Host | None:
    """None means the built-in reader. Raises Refused for a host that transcripts may not go to."""
    host = choose_host(config.model, settings.MODEL_URL, settings.MODEL_NAME, settings.MODEL_KEY)
    return replace(host, key=vault.read(key_name(host.url))) if host and not host.key else host


def connect(host: Host) -> "HostedModel":
    # The SDK is slow to import, and most processes never call a model.
    from quoting.agent.hosted.client import hosted_model

    return hosted_model(host)


def save_choice(choice: editing.Document, key: str, actor: str) -> None:
    with audited():
        model: ModelChoice = editing.change(actor, lambda d: d.update(model=choice)).config.model
        host = choose_host(model, key=key if model.host or model.url else "")
        if host and key:
            vault.store(key_name(host.url), key, actor)


def probe(version: Version, actor: str) -> Probe:
    """Ask for one real tool call, with the workshop's own tools. It counts against the budget."""
    config, day = version.config, version.config.today()
    host = configured_host(config)
    if host is None:
        raise Refused(_("No model is set: the built-in reader will prepare drafts."))
    model, tools = connect(host), tool_specs(config)
    system = render("system", {"workshop": config.workshop.name})
    transcript = [Message("system", system), Message("user", render("probe", {}))]
    held = model.estimate(transcript, tools)
    with audited():
        if not budget.reserve(held.cost, day, config):
            raise Refused(_("Today's model budget is spent."))

    started = time.monotonic()
    try:
        try:
            reply = model.reply(transcript, tools, TEST_SECONDS)
        except HostError as error:
            if error.wait != 0:
                raise
            reply = model.reply(transcript, tools, TEST_SECONDS)  # it asked for another try
        used, problem = reply.usage or held, _judge(reply, host)
    except HostError as error:
        used, problem = error.usage(held), _explain(str(error))
    seconds = time.monotonic() - started
    with audited():
        budget.correct((used - held).cost, day)
        facts = {"model": host.model, "ok": not problem, "tokens": used.tokens, "cost": used.cost}
        facts["duration_ms"] = round(seconds * 1000)
        record("model.tested", actor, facts, config_version=version.number)
    return Probe(problem, seconds, model.served_models(TEST_SECONDS / 4))


def _judge(reply: Reply, host: Host) -> str:
    if reply.rerouted:
        message = _("The host answered with “%(served)s” instead of “%(asked)s”.")
        return message % {"served": reply.model, "asked": host.model}
    if not any(call.name == "ask_customer" and call.parsed for call in reply.calls):
        return _("The model answered, but not with the tool call that it was asked for.")
    return ""


def _explain(cause: str) -> str:
    if cause in ("HTTP 401", "HTTP 403"):
        return _("The host refuses the key (%s).") % cause
    if cause in ("HTTP 404", "HTTP 422"):
        return _("The host does not know this model or this address (%s).") % cause
    return _("The model host failed: %(cause)s.") % {"cause": cause}
