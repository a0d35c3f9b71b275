"""Where a workshop trades. The presets are data; an owner may describe another territory."""

from dataclasses import dataclass
from decimal import Decimal

# Goods move among these with no import: the member states, Monaco, and the codes of the Union and
# of the euro area. What lies outside its customs or VAT territory has a code of its own, and is
# left out: the overseas departments, the Canary Islands (IC), Åland (AX), Ceuta and Melilla (EA).
EUROPEAN_UNION = frozenset({
    "AT", "BE", "BG", "CY", "CZ", "DE", "DK", "EE", "ES", "FI", "FR", "GR", "HR", "HU", "IE",
    "IT", "LT", "LU", "LV", "MT", "NL", "PL", "PT", "RO", "SE", "SI", "SK", "MC", "EU", "EZ",
})  # fmt: skip


@dataclass(frozen=True, slots=True)
class Territory:
    code: str
    name: str
    vat_percent: Decimal
    time_zone: str
    customs_union: tuple[str, ...] = ()

    def imports_from(self, origin: str) -> bool:
        if self.code in EUROPEAN_UNION and origin in EUROPEAN_UNION:
            return False
        return origin != self.code and origin not in self.customs_union


TERRITORIES = {
    territory.code: territory
    for territory in (
        Territory("FR", "France métropolitaine", Decimal(20), "Europe/Paris"),
        Territory("RE", "La Réunion", Decimal("8.5"), "Indian/Reunion"),
        Territory("GP", "Guadeloupe", Decimal("8.5"), "America/Guadeloupe", ("MQ",)),
        Territory("MQ", "Martinique", Decimal("8.5"), "America/Martinique", ("GP",)),
        Territory("GF", "Guyane", Decimal(0), "America/Cayenne"),
        Territory("YT", "Mayotte", Decimal(0), "Indian/Mayotte"),
    )
}
