"""Recent lists are kept whole, so that one can be put back or sorted into other categories."""

import json
import zlib
from decimal import Decimal

from quoting.catalogue.lists.layout import Layout
from quoting.catalogue.lists.price_file import PriceFile
from quoting.catalogue.models import PriceList
from quoting.catalogue.offers import Row

KEPT = 6


def pack(file: PriceFile) -> bytes:
    document = [list(file.rows.values()), sorted(file.unreadable)]
    return zlib.compress(json.dumps(document, default=str).encode(), level=1)


def unpack(stored: PriceList) -> PriceFile:
    rows, unreadable = json.loads(zlib.decompress(stored.rows))
    file = PriceFile(stored.name, Layout(**stored.layout), unreadable=set(unreadable))
    for values in rows:
        row = Row(*values)
        price, weight = (None if n is None else Decimal(n) for n in (row.price, row.weight_kg))
        file.rows[row.reference] = row._replace(price=price, weight_kg=weight)
    return file


def prune(supplier: str) -> None:
    """Older lists keep their date, which is what stops an old file from looking new."""
    lists = PriceList.objects.filter(supplier=supplier)
    recent = list(lists.filter(is_undone=False).order_by("-pk").values_list("pk", flat=True)[:KEPT])
    lists.exclude(pk__in=recent).update(rows=b"", lexicon={})
