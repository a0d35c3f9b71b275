"""The web server. It ends once `stopping` is set and the requests in hand are answered."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.server import BaseWSGIServer, create_server

from quoting.background.periodic import GRACE_SECONDS, stopping


def listen(host: str, port: int) -> Callable[[], None]:
    """Bind the port, and return the function that serves. A port in use thus stops us first."""
    proxy: dict[str, Any] = {}
    if settings.TRUSTED_PROXY:
        proxy = {
            "trusted_proxy": settings.TRUSTED_PROXY,
            "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto",
        }
    sockets: dict[int, Any] = {}
    create_server(
        get_wsgi_application(),
        map=sockets,
        host=host,
        port=port,
        threads=6,
        url_scheme=urlsplit(settings.SITE_URL).scheme or "http",
        max_request_body_size=settings.MAX_REQUEST_BYTES,
        **proxy,
    )
    return partial(_serve, sockets)


def _serve(sockets: dict[int, Any]) -> None:
    """Serve until `stopping`, then finish open requests, which Waitress's loop would drop."""
    turn = partial(wasyncore.loop, timeout=0.2, map=sockets, count=1)
    while not stopping.is_set():
        turn()
    for server in [each for each in sockets.values() if isinstance(each, BaseWSGIServer)]:
        wasyncore.dispatcher.close(server)  # not its trigger, which threads still pull
    deadline = time.monotonic() + GRACE_SECONDS
    turn()
    while time.monotonic() < deadline and any(map(_is_in_flight, sockets.values())):
        turn()


def _is_in_flight(channel: object) -> bool:
    return isinstance(channel, HTTPChannel) and bool(
        channel.request or channel.requests or channel.total_outbufs_len
    )
