"""Reading the log as plain data."""

import json
from itertools import groupby
from pathlib import Path
from typing import Any

from quoting.audit.chain import timestamp
from quoting.audit.models import Entry


def as_dict(entry: Entry) -> dict[str, Any]:
    personal = getattr(entry, "personal", None)
    return {
        "number": entry.number,
        "at": timestamp(entry),
        "kind": entry.kind,
        "actor": entry.actor,
        "enquiry": entry.enquiry_id,
        "config_version": entry.config_version,
        "facts": json.loads(entry.facts),
        "personal": personal and json.loads(personal.text),
        "personal_digest": entry.personal_digest,
        "hash": entry.hash,
    }


def export(folder: Path) -> list[Path]:
    """Write one JSON Lines file per UTC day, readable by its owner alone."""
    folder.mkdir(parents=True, exist_ok=True)
    entries = Entry.objects.select_related("personal").order_by("at__date", "number")
    paths = []
    for day, rows in groupby(map(as_dict, entries.iterator()), key=lambda row: row["at"][:10]):
        path = folder / f"{day}.jsonl"
        path.touch(mode=0o600)
        # A model's text can hold half a surrogate pair, which this writes as its JSON escape.
        with path.open("w", encoding="utf-8", errors="backslashreplace") as file:
            file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
        paths.append(path)
    return paths
