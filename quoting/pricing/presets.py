"""Known levy rates and customs codes. A rate here prices nothing until the owner confirms it."""

from datetime import date
from decimal import Decimal
from typing import NamedTuple


class PresetRule(NamedTuple):
    customs_code: str
    label: str  # in French, as in the tariffs
    om: Decimal | None  # None for a code with several rates
    omr: Decimal | None = None


class Preset(NamedTuple):
    source: str
    since: date
    rules: tuple[PresetRule, ...]


_PARTS = Decimal(4), Decimal("2.5")
LEVIES = {
    "RE": Preset(
        "Région Réunion, délibération DCP2026_0296 (juin 2026), d'après une transcription tierce",
        date(2026, 6, 12),
        (
            *(
                PresetRule(f"8714{n}", "Pièces de cycles", *_PARTS)
                for n in (91, 92, 93, 94, 95, 96, 99)
            ),
            PresetRule("871410", "Pièces de motocycles", *_PARTS),
            PresetRule("401150", "Pneus de vélo", *_PARTS),
            PresetRule("401320", "Chambres à air de vélo", *_PARTS),
            PresetRule("73151110", "Chaînes de cycles", *_PARTS),
            PresetRule("850760", "Batteries lithium-ion", Decimal(1), Decimal(4)),
            PresetRule("87120070", "Autres cycles", Decimal(1), Decimal(4)),
            PresetRule("87120030", "Vélos", Decimal(0), Decimal(0)),
            PresetRule("87116010", "Vélos électriques jusqu'à 250 W", Decimal(0), Decimal(0)),
            PresetRule("87116090", "Autres cycles électriques", None),
        ),
    ),
    "GP": Preset(
        "Région Guadeloupe, tarif de 2024, de seconde main",
        date(2024, 1, 1),
        (
            PresetRule("8712", "Cycles", Decimal(7), Decimal("2.5")),
            PresetRule("8714", "Pièces de cycles et de motocycles", Decimal(7), Decimal("2.5")),
        ),
    ),
}
CUSTOMS_CODES = {
    "87149110": "Cadres",
    "87149130": "Fourches",
    "87149210": "Jantes",
    "87149290": "Rayons",
    "87149300": "Moyeux et roues libres",
    "87149420": "Freins",
    "87149490": "Pièces de freins",
    "87149500": "Selles",
    "87149610": "Pédales",
    "87149630": "Pédaliers",
    "87149910": "Guidons",
    "87149930": "Porte-bagages",
    "87149950": "Dérailleurs",
    "87149990": "Autres pièces de cycles",
    "73151110": "Chaînes",
    "40115000": "Pneus",
    "40132000": "Chambres à air",
    "85076000": "Batteries lithium-ion",
}
