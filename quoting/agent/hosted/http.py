"""The HTTP client under the SDK: no redirect, no proxy, and an end to every reply."""

import re
import threading
import time
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

import httpx2

from quoting.workshop import transports

MAX_REPLY_BYTES = 1024 * 1024
_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}


class BoundedClient(httpx2.Client):
    """Keeps each thread's last response, since the SDK hides the headers of a good one."""

    def __init__(self, is_trusted: bool) -> None:
        transport = transports.guarded(is_trusted)
        super().__init__(transport=transport, follow_redirects=False, trust_env=False)
        self.last = threading.local()

    def send(self, request: httpx2.Request, **_: Any) -> httpx2.Response:
        # A timeout applies to each read, so a trickle would never meet it.
        deadline = time.monotonic() + request.extensions["timeout"]["read"]
        streamed, body = super().send(request, stream=True), bytearray()
        try:
            for chunk in streamed.iter_bytes():
                body += chunk
                if time.monotonic() > deadline or len(body) > MAX_REPLY_BYTES:
                    raise httpx2.ReadError("the reply does not end", request=request)
        finally:
            streamed.close()
        streamed.headers.pop("content-encoding", None)
        response = httpx2.Response(
            streamed.status_code, headers=streamed.headers, content=bytes(body), request=request
        )
        self.last.response = response
        return response


def asked_wait(response: httpx2.Response) -> float | None:
    """Seconds to wait, from `Retry-After` or from the reset times of the exhausted quotas."""
    headers = response.headers
    if retry_after := headers.get("retry-after", "").strip():
        if re.fullmatch(r"[0-9]+(\.[0-9]+)?", retry_after):
            return float(retry_after)
        try:
            return max(0, (parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds())
        except (ValueError, TypeError):
            return None
    if response.status_code != 429:
        return None
    resets = {
        name: sum(float(number) * _SECONDS[unit] for number, unit in parts)
        for name, value in headers.items()
        if name.startswith("x-ratelimit-reset-")
        and (parts := re.findall(r"([0-9]+(?:\.[0-9]+)?)(ms|s|m|h)", value))
    }
    spent = [
        s for name, s in resets.items() if headers.get(name.replace("reset", "remaining")) == "0"
    ]
    return max(spent or resets.values(), default=None)
