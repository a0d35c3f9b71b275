"""Telling the owners that a part has failed.

An alert goes straight to the mail server, since the outbox needs the database and a worker, and
either may be what failed. So whom to tell, and how, is remembered from the last good look.
"""

import logging
from contextlib import suppress
from datetime import datetime, timedelta
from email.utils import make_msgid
from typing import NamedTuple

from django.conf import settings
from django.db import DatabaseError, InterfaceError
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from quoting.flows.links import link
from quoting.flows.post import accounts
from quoting.flows.watching import health
from quoting.mail import smtp
from quoting.mail.addresses import in_ascii
from quoting.mail.writing import Address, Outgoing, compose
from quoting.workshop import versions
from quoting.workshop.errors import Refused
from quoting.workshop.models import Role, User

EVERY = 30  # seconds
PATIENCE = timedelta(minutes=2)  # a restart is no alarm
AGAIN = timedelta(days=1)  # also the least time between two alerts about a part that flaps

logger = logging.getLogger(__name__)


class Route(NamedTuple):
    server: smtp.Server
    sender: Address
    owners: list[str]
    page: str


class Watcher:
    def __init__(self) -> None:
        self._route: Route | None = None
        self._failing_since: dict[str, datetime] = {}
        self._told: dict[tuple[str, str], datetime] = {}  # by owner and part

    def look(self) -> None:
        with suppress(DatabaseError, InterfaceError, Refused):
            self._route = _route()
        with translation.override(settings.LANGUAGE_CODE):
            now, failing = timezone.now(), [each for each in health.current() if each.is_failing]
            self._failing_since = {c.part: self._failing_since.get(c.part, now) for c in failing}
            lasting = [c for c in failing if now - self._failing_since[c.part] >= PATIENCE]
            for owner in self._route.owners if self._route else ():
                if any(
                    now - self._told.get((owner, c.part), now - AGAIN) >= AGAIN for c in lasting
                ):
                    self._tell(owner, lasting)

    def _tell(self, owner: str, checks: list[health.Check]) -> None:
        assert self._route
        server, sender, _owners, page = self._route
        parts = ", ".join(check.title for check in checks)
        alert = Outgoing(
            message_id=make_msgid(domain=in_ascii(sender.email).rpartition("@")[2]),
            sender=sender,
            to=owner,
            reply_to="",
            subject=_("Not working: %s") % parts + f" · {sender.name}",
            text=render_to_string("mail/alert.txt", {"checks": checks, "link": page}),
            is_automatic=True,
        )
        try:
            with suppress(smtp.Uncertain, smtp.Rejected):  # trying again would not help
                smtp.send(server, sender.email, owner, compose(alert))
        except Refused:
            logger.warning("An alert about %s waits for the mail server", parts)
        else:
            self._told |= {(owner, check.part): timezone.now() for check in checks}


def _route() -> Route | None:
    version = versions.latest()
    if not (version and accounts.can_send(config := version.config)):
        return None
    owners = User.objects.filter(role=Role.OWNER, is_active=True).values_list("email", flat=True)
    sender = Address(config.workshop.name, accounts.own_address(config))
    return Route(accounts.server(config), sender, list(owners), link("owner:health"))
