"""Writing to the log."""

import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from quoting import write_lock
from quoting.audit import checkpoint
from quoting.audit.chain import canonical, entry_hash, keyed_digest
from quoting.audit.models import Entry, PersonalText

AGENT, CUSTOMER, OPERATOR, SYSTEM = "agent", "customer", "operator", "system"
ERASURE = "personal_text.erased"
_WRITE_LOCK = 0x43484946


@contextmanager
def audited() -> Iterator[None]:
    """A transaction for an effect and its entries. One runs at a time, on either database.

    The chain needs that order anyway. Taking it first, as the only lock, also makes every
    read-then-write inside safe and leaves no way to deadlock. Slow work, such as git, a file
    lock, training or a network call, refuses to run inside: see `write_lock`.
    """
    is_outermost = not write_lock.is_held()
    if is_outermost:
        checkpoint.start()
    # In this order, so that what runs on commit runs outside.
    with transaction.atomic(), write_lock.marked_as_held():
        if is_outermost and connection.vendor == "postgresql":  # SQLite has BEGIN IMMEDIATE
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
) -> None:
    """Append an entry, inside `audited()`.

    `facts` stay for ever. Anything that a customer, a model or a member of staff wrote goes in
    `personal`, which can be erased.
    """
    write_lock.require("Logging")
    key, text = secrets.token_hex(32), canonical(personal)
    last, previous = write_lock.read_once("end of the log", checkpoint.end_of_the_log)
    entry = Entry(
        number=last + 1,
        at=timezone.now(),
        kind=kind,
        actor=actor,
        enquiry_id=enquiry_id,
        config_version=config_version,
        facts=canonical(facts or {}),
        personal_digest=keyed_digest(key, text) if personal else "",
    )
    entry.hash = entry_hash(entry, previous)
    entry.save(force_insert=True)
    write_lock.remember("end of the log", checkpoint.Checkpoint(entry.number, entry.hash))
    if personal:
        PersonalText.objects.create(entry_id=entry.number, key=key, text=text)


def erase_personal_text(
    texts: QuerySet[PersonalText], actor: str, enquiry_id: int | None = None
) -> int:
    """Delete these texts and return their count. The chain stays valid, and names each entry."""
    with audited():
        if numbers := sorted(texts.values_list("pk", flat=True)):
            PersonalText.objects.filter(pk__in=numbers).delete()
            record(ERASURE, actor, {"entries": numbers}, enquiry_id=enquiry_id)
        return len(numbers)
