"""Keys and passwords, encrypted under the data folder's secret. The database alone reveals none."""

import base64
import hashlib

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from quoting.audit.log import audited, record
from quoting.workshop.errors import Refused
from quoting.workshop.models import Secret


def store(name: str, value: str, actor: str) -> None:
    with audited():
        Secret.objects.update_or_create(name=name, defaults={"sealed": seal(value)})
        record("secret.saved", actor, {"name": name})


def fingerprint(*facts: str) -> str:
    """A short hash of these facts, for a name that must change with them."""
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:32]


def holds(name: str) -> bool:
    return Secret.objects.filter(name=name).exists()


def read(name: str) -> str:
    sealed = Secret.objects.filter(name=name).values_list("sealed", flat=True).first()
    return unseal(sealed) if sealed else ""


def seal(value: str) -> str:
    return _cipher().encrypt(value.encode()).decode()


def unseal(sealed: str) -> str:
    try:
        return _cipher().decrypt(sealed).decode()
    except InvalidToken:
        raise Refused(_("A stored key cannot be decrypted any more. Enter it again.")) from None


def _cipher() -> Fernet:
    return Fernet(base64.urlsafe_b64encode(salted_hmac("vault", "", algorithm="sha256").digest()))
