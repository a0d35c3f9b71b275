"""Where a workshop trades. The presets are data; an owner may describe another territory."""

from dataclasses import dataclass
from decimal import Decimal


@dataclass(frozen=True, slots=True)
class Territory:
    code: str
    name: str
    vat_percent: Decimal
    time_zone: str
    customs_union: tuple[str, ...] = ()

    def imports_from(self, origin: str) -> bool:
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
