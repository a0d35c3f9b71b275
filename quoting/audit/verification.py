"""Checking the chain."""

import json

from django.db import transaction
from django.utils.translation import gettext as _

from quoting.audit import checkpoint
from quoting.audit.chain import GENESIS, entry_hash, keyed_digest
from quoting.audit.log import ERASURE, audited, record
from quoting.audit.models import Entry

RESET = "checkpoint.reset"


class BrokenChain(Exception):
    pass


def verify() -> int:
    """Return the number of entries, or raise at the first thing that is not as it was written."""
    count = _verify_links()
    if problems := checkpoint.problems():
        raise BrokenChain(" ".join(problems))
    return count


def verdict() -> str:
    """What the command and the owner's page say of a sound log. Raises BrokenChain otherwise."""
    said = _("The chain is intact. Entries: %d.") % verify()
    if reset := Entry.objects.filter(kind=RESET).last():
        caveat = _(
            "The checkpoint was reset on %(day)s, at entry %(number)d: "
            "a cut or a rewriting before that would not show."
        )
        said += " " + caveat % {"day": reset.at.date(), "number": reset.number}
    return said


def reset_checkpoint(actor: str) -> bool:
    """Take the log as it stands, and say so in it for ever. False if nothing was wrong."""
    if not checkpoint.problems():
        return False
    with audited():
        record(RESET, actor)
        transaction.on_commit(checkpoint.move_to_the_end)
    return True


def _verify_links() -> int:
    count, previous = 0, GENESIS
    unexplained: set[int] = set()  # entries whose text is gone
    for count, entry in enumerate(Entry.objects.select_related("personal").iterator(), start=1):
        if entry.number != count:
            raise BrokenChain(_("Entry %d is missing.") % count)
        if entry.hash != entry_hash(entry, previous):
            raise BrokenChain(_("Entry %d was changed.") % count)
        if personal := getattr(entry, "personal", None):
            if keyed_digest(personal.key, personal.text) != entry.personal_digest:
                raise BrokenChain(_("The personal text of entry %d was changed.") % count)
        elif entry.personal_digest:
            unexplained.add(count)
        if entry.kind == ERASURE:
            unexplained.difference_update(json.loads(entry.facts).get("entries", ()))
        previous = entry.hash
    if unexplained:
        message = _("The personal text of entry %d is gone, and no erasure was logged.")
        raise BrokenChain(message % min(unexplained))
    return count
