"""The digests that tie the log together. docs/audit.md gives the format."""

import hashlib
import hmac
import json
from datetime import UTC

from quoting.audit.models import Entry

GENESIS = "0" * 64


def canonical(value: object) -> str:
    return json.dumps(value, sort_keys=True, separators=(",", ":"), default=str)


def timestamp(entry: Entry) -> str:
    return entry.at.astimezone(UTC).isoformat(timespec="microseconds")


def entry_hash(entry: Entry, previous: str) -> str:
    fields = [
        previous,
        entry.number,
        timestamp(entry),
        entry.kind,
        entry.actor,
        entry.enquiry_id,
        entry.config_version,
        entry.facts,
        entry.personal_digest,
    ]
    return hashlib.sha256(canonical(fields).encode()).hexdigest()


def keyed_digest(key: str, text: str) -> str:
    return hmac.new(key.encode(), text.encode(), "sha256").hexdigest()
