"""Writing to the log."""

import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from django.db import connection, transaction
from django.utils import timezone

from quoting.audit.chain import GENESIS, canonical, entry_hash, keyed_digest
from quoting.audit.models import Entry, PersonalText

AGENT, CUSTOMER, OPERATOR, SYSTEM = "agent", "customer", "operator", "system"
_WRITE_LOCK = 0x43484946


@contextmanager
def audited() -> Iterator[None]:
    """A transaction for an effect and its entries. One runs at a time, on either database.

    The chain needs that order anyway. Taking it first, as the only lock, also makes every
    read-then-write inside safe and leaves no way to deadlock. Never wait on a network inside.
    """
    with transaction.atomic():
        if connection.vendor == "postgresql":  # SQLite's BEGIN IMMEDIATE has done it already
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_WRITE_LOCK])
        yield


def record(
    kind: str,
    actor: str,
    facts: Mapping[str, object] | None = None,
    *,
    personal: Mapping[str, object] | None = None,
    enquiry_id: int | None = None,
    config_version: int | None = None,
) -> Entry:
    """Append an entry, inside `audited()`.

    `facts` stay for ever. Anything that a customer, a model or a member of staff wrote goes in
    `personal`, which can be erased.
    """
    if not connection.in_atomic_block:
        raise RuntimeError("an entry is written in the transaction of its effect")
    number, previous = Entry.objects.values_list("number", "hash").last() or (0, GENESIS)
    entry = Entry(
        number=number + 1,
        at=timezone.now(),
        kind=kind,
        actor=actor,
        enquiry_id=enquiry_id,
        config_version=config_version,
        facts=canonical(facts or {}),
    )
    key, text = secrets.token_hex(32), canonical(personal)
    if personal:
        entry.personal_digest = keyed_digest(key, text)
    entry.hash = entry_hash(entry, previous)
    entry.save(force_insert=True)
    if personal:
        PersonalText.objects.create(entry=entry, key=key, text=text)
    return entry


def erase_personal_text(enquiry_id: int, actor: str) -> None:
    """Forget what was written in one enquiry. The chain stays valid, and says that it happened."""
    with audited():
        PersonalText.objects.filter(entry__enquiry_id=enquiry_id).delete()
        record("personal_text.erased", actor, enquiry_id=enquiry_id)
