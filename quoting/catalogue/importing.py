"""Replacing a supplier's price list, all at once or not at all."""

import hashlib
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from pathlib import Path

from django.db import connection
from django.utils.translation import gettext as _

from quoting.audit.log import audited, record
from quoting.catalogue import price_file
from quoting.catalogue.lexicon import LexiconBuilder
from quoting.catalogue.models import Part, PriceList
from quoting.catalogue.offers import Row
from quoting.catalogue.price_file import PriceFile, Skipped
from quoting.pricing.money import plain
from quoting.workshop.errors import Refused
from quoting.workshop.files import read_text
from quoting.workshop.versions import Version

_WRITTEN = (*Row._fields, "vanished", "fingerprint", "terms")
_BATCH = 2000  # rows a statement, within SQLite's limit of 32,766 values
_VANISHED, _UNREADABLE = "vanished", "unreadable"  # fingerprints that no row can have


@dataclass(frozen=True)
class Report:
    added: int
    changed: int
    unchanged: int
    vanished: int
    skipped: list[Skipped]
    ignored_columns: list[str]
    listed_on: date


def import_file(
    path: Path, supplier: str, version: Version, actor: str, listed_on: date | None = None
) -> Report:
    config = version.config
    if supplier not in config.suppliers:
        message = _("There is no supplier “%(key)s”. The workshop has: %(known)s.")
        raise Refused(message % {"key": supplier, "known": ", ".join(config.suppliers) or "—"})
    if listed_on and listed_on > config.today():
        raise Refused(_("A price list cannot be dated in the future."))
    listed = price_file.read(read_text(path, price_file.MAX_MEGABYTES), config)
    fingerprints = {reference: _fingerprint(row) for reference, row in listed.rows.items()}
    digest = hashlib.sha256("".join(sorted(fingerprints.values())).encode()).hexdigest()

    with audited():
        lists = PriceList.objects.filter(supplier=supplier)
        seen_before = lists.filter(digest=digest).order_by("pk").last()
        listed_on = listed_on or (seen_before.listed_on if seen_before else config.today())
        known = dict(Part.objects.filter(supplier=supplier).values_list("reference", "fingerprint"))
        lexicon = _write_rows(supplier, listed, fingerprints, known)
        vanished = _retire_others(supplier, listed, known)
        lists.update(is_current=False, lexicon={})
        PriceList.objects.create(
            supplier=supplier,
            name=path.name[:255],
            digest=digest,
            listed_on=listed_on,
            lexicon=lexicon.document(),
        )
        added = len(fingerprints.keys() - known.keys())
        unchanged = len(fingerprints.items() & known.items())
        counts = {
            "added": added,
            "changed": len(fingerprints) - added - unchanged,
            "unchanged": unchanged,
            "vanished": vanished,
        }
        source = {"supplier": supplier, "file": path.name, "digest": digest, "date": listed_on}
        facts = {**source, **counts, "skipped": len(listed.skipped)}
        record("catalogue.imported", actor, facts, config_version=version.number)
    return Report(
        **counts,
        skipped=listed.skipped,
        ignored_columns=listed.ignored_columns,
        listed_on=listed_on,
    )


def _fingerprint(row: Row) -> str:
    text = "\t".join([plain(cell) if type(cell) is Decimal else str(cell) for cell in row])
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()


def _write_rows(
    supplier: str, listed: PriceFile, fingerprints: dict[str, str], known: dict[str, str]
) -> LexiconBuilder:
    lexicon = LexiconBuilder()
    rows = list(listed.rows.values())
    for start in range(0, len(rows), _BATCH):
        batch: list[tuple[object, ...]] = []
        for row in rows[start : start + _BATCH]:
            terms, fingerprint = lexicon.index_terms(row), fingerprints[row.reference]
            if known.get(row.reference) != fingerprint:
                batch.append((supplier, *row, False, fingerprint, terms))
        if batch:
            _upsert(batch)
    return lexicon


def _upsert(batch: list[tuple[object, ...]]) -> None:
    """One plain statement, since SQLite's index writes a segment for each and models are slow."""
    slots = ", ".join([f"(%s{', %s' * len(_WRITTEN)})"] * len(batch))
    changes = ", ".join(f"{name} = excluded.{name}" for name in _WRITTEN[1:])
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO catalogue_part (supplier, {', '.join(_WRITTEN)}) VALUES {slots} "
            f"ON CONFLICT (supplier, reference) DO UPDATE SET {changes}",
            [value for row in batch for value in row],
        )


def _retire_others(supplier: str, listed: PriceFile, known: dict[str, str]) -> int:
    """No part keeps an old price under the new list's date. Return how many vanished."""
    absent = {ref for ref in known.keys() - listed.rows.keys() if known[ref] != _VANISHED}
    vanished = absent - listed.unreadable
    _update(supplier, vanished, vanished=True, terms="", fingerprint=_VANISHED)
    _update(supplier, absent - vanished, price=None, fingerprint=_UNREADABLE)
    return len(vanished)


def _update(supplier: str, references: set[str], **changes: object) -> None:
    ordered = list(references)
    for start in range(0, len(ordered), _BATCH):
        batch = ordered[start : start + _BATCH]
        Part.objects.filter(supplier=supplier, reference__in=batch).update(**changes)
