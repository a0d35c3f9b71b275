from django.conf import settings

from quoting.agent.hosted.hosts import Host, choose_host
from quoting.agent.transcript import Model
from quoting.workshop.configuration import Configuration


def configured_host(config: Configuration) -> Host | None:
    """None means the built-in reader. Raises Refused for a host that transcripts may not go to."""
    return choose_host(config.model, settings.MODEL_URL, settings.MODEL_NAME, settings.MODEL_KEY)


def connect(host: Host) -> Model:
    # The SDK is slow to import, and most processes never call a model.
    from quoting.agent.hosted.client import hosted_model

    return hosted_model(host)
