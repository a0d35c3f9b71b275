"""What the SDK does not tell of a reply: its headers, and the wait that they ask for."""

import re
import threading
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

import httpx2

from quoting.workshop.transports import BoundedClient

_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}


class LastResponseClient(BoundedClient):
    """Keeps each thread's last response, since the SDK hides the headers of a good one."""

    def __init__(self, is_trusted: bool) -> None:
        super().__init__(is_trusted)
        self.last = threading.local()

    def send(self, request: httpx2.Request, **_: Any) -> httpx2.Response:
        self.last.response = response = super().send(request)
        return response


def retry_after_seconds(response: httpx2.Response) -> float | None:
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
