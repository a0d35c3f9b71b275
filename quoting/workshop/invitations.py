"""Accounts come from one-time links; there is no default password."""

import hashlib
import secrets
from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from quoting.audit.log import audited, record
from quoting.workshop.errors import Refused
from quoting.workshop.models import Invitation, Role, User

LIFETIME = timedelta(hours=24)


def invite_first_owner() -> str | None:
    """A token that replaces any earlier one, or None once there is an owner."""
    with audited():
        if User.objects.filter(role=Role.OWNER).exists():
            return None
        token = secrets.token_urlsafe(32)
        Invitation.objects.filter(role=Role.OWNER).delete()
        Invitation.objects.create(
            digest=_digest(token), role=Role.OWNER, expires_at=timezone.now() + LIFETIME
        )
        return token


def find(token: str) -> Invitation | None:
    return Invitation.objects.filter(digest=_digest(token), expires_at__gt=timezone.now()).first()


def accept(token: str, name: str, email: str, password: str) -> User:
    user = User(name=name, email=email.lower())
    user.set_password(password)  # slow on purpose, so outside the lock
    with audited():
        invitation = find(token)
        if invitation is None:
            raise Refused(_("This link has expired or has already been used."))
        user.role = invitation.role
        user.save()
        invitation.delete()
        record("account.created", user.actor, {"role": user.role})
    return user


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
