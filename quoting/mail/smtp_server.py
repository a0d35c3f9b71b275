"""An SMTP account, and how `EMAIL_URL` spells one."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlparse

import environ
from django.utils.translation import gettext as _

from quoting.mail.connections import Account
from quoting.workshop.errors import Refused
from quoting.workshop.sections import Security

_SCHEMES = ("smtp", "smtps", "smtp+tls", "smtp+ssl")
_PORTS: dict[Security, int] = {"none": 25, "starttls": 587, "tls": 465}


@dataclass(frozen=True)
class Server(Account):
    @classmethod
    def from_url(cls, url: str) -> "Server":
        """Read it as django-environ does: smtps and smtp+tls are STARTTLS, smtp+ssl is TLS."""
        config = _read_url(url.strip())
        security: Security = "starttls" if _is_on(config.get("EMAIL_USE_TLS")) else "none"
        # Port 465 never speaks STARTTLS, so smtps://…:465 can only mean TLS.
        if _is_on(config.get("EMAIL_USE_SSL")) or config["EMAIL_PORT"] == _PORTS["tls"]:
            security = "tls"
        port = int(config["EMAIL_PORT"] or _PORTS[security])
        user, password = config["EMAIL_HOST_USER"] or "", config["EMAIL_HOST_PASSWORD"] or ""
        server = cls(config["EMAIL_HOST"] or "", port, security, user, password, is_trusted=True)
        server.check_settings()
        return server


def _read_url(url: str) -> dict[str, Any]:
    if url.partition("://")[0].lower() not in _SCHEMES:
        raise Refused(_("EMAIL_URL must start with smtp://, smtps://, smtp+tls:// or smtp+ssl://."))
    with suppress(ValueError):  # whose message may hold a piece of the password
        parts = urlparse(url)
        if "@" not in parts.path + parts.query + parts.fragment:
            return dict(environ.Env.email_url_config(parts))
    raise Refused(
        _(
            "EMAIL_URL must look like smtp+tls://user:password@host:587, "
            "with the password's special characters percent-encoded."
        )
    )


def _is_on(option: object) -> bool:
    return str(option).lower() in environ.Env.BOOLEAN_TRUE_STRINGS
