"""Which model the workshop uses, and whether it works."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple, TypeVar
from urllib.parse import urlsplit

from django.conf import settings
from django.utils.translation import gettext as _

from quoting.agent.hosted.hosts import Host, choose_host
from quoting.agent.prompt import render
from quoting.agent.tool_specs import tool_specs
from quoting.agent.transcript import HostError, Message, Reply, ToolSpec, Usage
from quoting.audit.log import audited, record
from quoting.runs import budget
from quoting.workshop import editing, vault, versions
from quoting.workshop.configuration import Configuration
from quoting.workshop.errors import Refused
from quoting.workshop.sections import ModelChoice
from quoting.workshop.versions import Version

if TYPE_CHECKING:
    from quoting.agent.hosted.client import HostedModel

CALL_TIMEOUT_SECONDS = 20  # for a call that a person waits on
Result = TypeVar("Result")


class HostFailed(Refused):
    pass


class Probe(NamedTuple):
    problem: str  # empty if the model made the call that it was asked for
    seconds: float
    models: list[str]


def key_name(url: str) -> str:
    """The vault's name for a host's key: one per host, so that no key is sent to another."""
    return f"model:{urlsplit(url).netloc}"


def configured_host(config: Configuration, model: str = "") -> Host | None:
    """The host, or None for the built-in reader. Refuses one that transcripts may not go to."""
    # The operator's key is not the owner's to send to an address of their choice.
    is_typed = config.model.url and not (config.model.host or settings.MODEL_URL)
    key = "" if is_typed else settings.MODEL_KEY
    host = choose_host(config.model, settings.MODEL_URL, settings.MODEL_NAME, key)
    if host and model and model != host.model:  # another one, on the same host
        host = choose_host(config.model, settings.MODEL_URL, model, key)
    return replace(host, key=vault.read(key_name(host.url))) if host and not host.key else host


def model_name(config: Configuration) -> str:
    """The configured model's name, or empty where the built-in reader would answer."""
    try:
        return host.model if (host := configured_host(config)) else ""
    except Refused:
        return ""


def connect(host: Host) -> "HostedModel":
    # The SDK is slow to import, and most processes never call a model.
    from quoting.agent.hosted.client import hosted_model

    return hosted_model(host)


def save_choice(choice: editing.Document, key: str, actor: str) -> bool:
    """Save the model and its key. True if the last host had a key, and the new one has none."""
    with audited():
        had_key = False
        with suppress(Refused):
            before = choose_host(versions.current().config.model)
            had_key = bool(before and vault.holds(key_name(before.url)))
        model: ModelChoice = editing.change(actor, lambda d: d.update(model=choice)).config.model
        host = choose_host(model, key=key if model.host or model.url else "")
        if host and key:
            vault.store(key_name(host.url), key, actor)
        return bool(had_key and host and not vault.holds(key_name(host.url)))


def probe(version: Version, actor: str) -> Probe:
    """Ask for one real tool call, with the workshop's own tools."""
    config, host, started = version.config, required_host(version.config), time.monotonic()
    system = render("system", {"workshop": config.workshop.name})
    transcript = [Message("system", system), Message("user", render("probe", {}))]
    try:
        reply = ask_once(version, actor, "model.tested", transcript, tool_specs(config))
        problem = _probe_problem(reply, host)
    except HostFailed as error:
        problem = str(error)
    seconds = time.monotonic() - started
    return Probe(problem, seconds, connect(host).served_models(CALL_TIMEOUT_SECONDS / 4))


def ask_once(
    version: Version, actor: str, kind: str, transcript: list[Message], tools: Sequence[ToolSpec]
) -> Reply:
    """Call the model once, outside any run."""
    model = connect(required_host(version.config))

    def ask() -> tuple[Reply, Usage | None]:
        try:
            reply = model.reply(transcript, tools, CALL_TIMEOUT_SECONDS)
        except HostError as error:
            if error.wait != 0:
                raise
            reply = model.reply(transcript, tools, CALL_TIMEOUT_SECONDS)  # it asked for another try
        return reply, reply.usage

    return _metered(version, actor, kind, model.name, model.estimate(transcript, tools), ask)


def embed(version: Version, actor: str, texts: Sequence[str]) -> list[list[float]]:
    """The texts' embeddings, charged at the chat model's input rate for want of their own."""
    host, name = required_host(version.config), version.config.model.embedding_name or ""
    tokens = sum(len(text.encode()) for text in texts) // 3 + 1
    held = Usage(0, tokens, host.rates.cost(tokens, 0))

    def ask() -> tuple[list[list[float]], None]:
        return connect(host).embed(name, texts, CALL_TIMEOUT_SECONDS), None

    return _metered(version, actor, "model.embedded", name, held, ask)


def required_host(config: Configuration, model: str = "") -> Host:
    if host := configured_host(config, model):
        return host
    raise Refused(_("No model is set: the built-in reader will prepare drafts."))


def _metered(
    version: Version,
    actor: str,
    kind: str,
    model: str,
    held: Usage,
    call: Callable[[], tuple[Result, Usage | None]],
) -> Result:
    """Make the call within the day's budget, and log it whatever comes of it."""
    day, started = version.config.today(), time.monotonic()
    with audited():
        if not budget.reserve(held.cost, day, version.config):
            raise Refused(_("Today's model budget is spent."))
    used, is_answered, cause = held, False, ""
    try:
        result, usage = call()
        used, is_answered = usage or held, True
        return result
    except HostError as error:
        used, cause = error.usage(held), str(error)
        raise HostFailed(explain(cause)) from error
    finally:
        with audited():
            budget.correct((used - held).cost, day)
            facts = {"model": model, "ok": is_answered, "tokens": used.tokens, "cost": used.cost}
            facts["duration_ms"] = round((time.monotonic() - started) * 1000)
            facts |= {"cause": cause} if cause else {}
            record(kind, actor, facts, config_version=version.number)


def _probe_problem(reply: Reply, host: Host) -> str:
    if reply.rerouted:
        message = _("The host answered with “%(served)s” instead of “%(asked)s”.")
        return message % {"served": reply.model, "asked": host.model}
    if not any(call.name == "ask_customer" and call.parsed for call in reply.calls):
        return _("The model answered, but not with the tool call that it was asked for.")
    return ""


def explain(cause: str) -> str:
    if cause in ("HTTP 401", "HTTP 403"):
        return _("The host refuses the key (%s).") % cause
    if cause in ("HTTP 404", "HTTP 422"):
        return _("The host does not know this model or this address (%s).") % cause
    return _("The model host failed: %(cause)s.") % {"cause": cause}
