"""A seeded price list of parts that look alike."""

import csv
import random
from collections.abc import Iterator
from pathlib import Path

KINDS = {
    "Chaînes": ("Chaîne", [f"{n} vitesses" for n in range(7, 13)]),
    "Cassettes": ("Cassette", [f"{n}V 11-{28 + 2 * n}" for n in range(7, 13)]),
    "Dérailleurs": ("Dérailleur arrière", [f"{n} vitesses" for n in range(7, 13)]),
    "Pneus": ("Pneu", ["20x1.75", "26x2.10", "27.5x2.25", "29x2.30", "700x25C", "700x28C"]),
    "Chambres à air": ("Chambre à air", ["26x1.75 Schrader", "29x2.10 Presta", "700x25 Presta"]),
    "Plaquettes": ("Plaquettes", ["résine", "métalliques", "céramique"]),
    "Selles": ("Selle", ["confort", "sport", "enfant"]),
    "Visserie": ("Vis", [f"M{n}" for n in range(3, 11)]),
}
FINISHES = "noir argent rouge renforcé léger inox titane carbone ville route gravel".split()
SYLLABLES = "ka ro vi tek lon mar zu pel dra nix sor qui".split()


def write_list(path: Path, rows: int, seed: int = 1) -> Path:
    pick = random.Random(seed)
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["reference", "label", "category", "price", "pack_size", "weight_kg"])
        for number in range(rows):
            category, (name, sizes) = pick.choice(list(KINDS.items()))
            brand = "".join(pick.choices(SYLLABLES, k=3)).title()
            label = f"{name} {brand} {pick.choice(sizes)} {pick.choice(FINISHES)}"
            price, weight = pick.randrange(100, 9000) / 100, pick.randrange(1, 99) / 100
            writer.writerow([f"R{number:07}", label, category, price, 1, weight])
    return path


def queries(count: int = 240, seed: int = 2) -> Iterator[str]:
    """Searches for common words, several words, typos, references, and things not sold."""
    pick = random.Random(seed)

    def typo(word: str) -> str:
        place = pick.randrange(1, len(word))
        return word[:place] + word[place + 1 :]

    for number in range(count):
        name, sizes = pick.choice(list(KINDS.values()))
        brand, size = "".join(pick.choices(SYLLABLES, k=3)), pick.choice(sizes)
        yield [
            name,
            f"{name} {size} {pick.choice(FINISHES)}",
            f"{name} {brand}",
            f"{typo(name)} {size}",
            f"R{pick.randrange(20_000):07}",
            pick.choice(["tondeuse", "aspirateur", "vitre"]),
        ][number % 6]
