"""Checking the chain."""

from django.utils.translation import gettext as _

from quoting.audit.chain import GENESIS, entry_hash, keyed_digest
from quoting.audit.models import Entry


class BrokenChain(Exception):
    pass


def verify() -> int:
    """Return the number of entries, or raise at the first one that is not as it was written."""
    count, previous = 0, GENESIS
    unexplained: dict[int | None, int] = {}  # enquiry -> first entry whose text is gone
    for count, entry in enumerate(Entry.objects.select_related("personal").iterator(), start=1):
        if entry.number != count:
            raise BrokenChain(_("Entry %d is missing.") % count)
        if entry.hash != entry_hash(entry, previous):
            raise BrokenChain(_("Entry %d was changed.") % count)
        if personal := getattr(entry, "personal", None):
            if keyed_digest(personal.key, personal.text) != entry.personal_digest:
                raise BrokenChain(_("The personal text of entry %d was changed.") % count)
        elif entry.personal_digest:
            unexplained.setdefault(entry.enquiry_id, count)
        if entry.kind == "personal_text.erased":
            unexplained.pop(entry.enquiry_id, None)
        previous = entry.hash
    if unexplained:
        message = _("The personal text of entry %d is gone, and no erasure was logged.")
        raise BrokenChain(message % min(unexplained.values()))
    return count
