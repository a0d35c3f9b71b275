"""Seeded parts that resemble a workshop's own, to bury the right one among them.

A twin is a listed part under another brand, at another price: it is right wherever that part is.
A decoy is an accessory, or a size that no listed part has: it is never right.
"""

import random
import re
from decimal import Decimal

TWINS = 0.2
BRANDS = "Karovi Veltrix Ondura Zenko Brimax Altuva Norvik Tessaro Quilmo Dravex".split()
RANGES = "Alpha Delta Sigma Orion Vega Atlas Nova Titan".split()
ACCESSORIES = [
    *("Outil de pose pour {}", "Vis pour {}", "Kit de fixation {}", "Adhésif {}", "Support {}"),
    *("Joint pour {}", "{} : visserie seule", "{} factice de vitrine"),
]


def look_alikes(listed, count, other_sizes, seed):
    """Rows for each supplier, the listed ones shuffled in, and the original of each twin."""
    chance = random.Random(seed)
    rows = {supplier: list(own) for supplier, own in listed.items()}
    originals = [(supplier, row) for supplier, own in listed.items() for row in own]
    twins = {}
    for number in range(count):
        supplier, row = chance.choice(originals)
        reference = f"Z{number:06}"
        if chance.random() < TWINS:
            label = row.label
            twins[f"{supplier}:{reference}"] = f"{supplier}:{row.reference}"
        else:
            label = _decoy(row.label, other_sizes, chance)
        label = f"{label} {chance.choice(BRANDS)} {chance.choice(RANGES)}"
        price = row.price and round(row.price * Decimal(chance.randint(60, 180)) / 100, 2)
        rows[supplier].append(row._replace(reference=reference, label=label, price=price))
    for own in rows.values():
        chance.shuffle(own)
    return rows, twins


def _decoy(label, other_sizes, chance):
    for pattern, sizes in other_sizes.items():
        if re.search(pattern, label) and chance.random() < 0.6:
            return re.sub(pattern, chance.choice(sizes), label, count=1)
    return chance.choice(ACCESSORIES).format(label)
