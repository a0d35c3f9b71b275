"""The facts that a price is computed from. `None` always means unknown, never zero."""

from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from quoting.pricing.levies import Tariff
from quoting.pricing.money import Basis
from quoting.pricing.refusals import Cause
from quoting.pricing.territories import Territory


@dataclass(frozen=True, slots=True)
class Policy:
    territory: Territory
    vat_registered: bool
    basis: Basis
    hourly_rate: Decimal
    markup_percent: Decimal
    prices_imports: bool = False
    tariff: Tariff = field(default_factory=Tariff)

    @property
    def vat_percent(self) -> Decimal:
        """The rate charged to customers."""
        return self.territory.vat_percent if self.vat_registered else Decimal(0)


@dataclass(frozen=True, slots=True)
class SupplierTerms:
    ships_from: str
    discount_percent: Decimal = Decimal(0)
    freight_percent: Decimal | None = None
    freight_per_kg: Decimal | None = None
    handling_percent: Decimal = Decimal(0)
    max_age_days: int | None = None

    @property
    def has_freight(self) -> bool:
        return self.freight_percent is not None or self.freight_per_kg is not None


@dataclass(frozen=True, slots=True)
class PartFacts:
    """A catalogue row, completed by its category."""

    price: Decimal | None
    listed_on: date
    pack_size: int = 1
    weight_kg: Decimal | None = None
    customs_code: str = ""
    ships_from: str = ""
    markup_percent: Decimal | None = None
    available: bool = True
    vanished: bool = False
    withheld: Cause | None = None  # why the price, though listed, must not be used
    levy_percent: Decimal | None = None  # a person's word, where the tariff gives no single rate


@dataclass(frozen=True, slots=True)
class Supplied:
    """What a person has said of a part for one request. It fills gaps and overrides nothing."""

    by: str = ""
    weight_kg: Decimal | None = None
    customs_code: str = ""
    levy_percent: Decimal | None = None
    freight_percent: Decimal | None = None
    freight_per_kg: Decimal | None = None
    landed_cost: Decimal | None = None

    @property
    def has_freight(self) -> bool:
        return self.freight_percent is not None or self.freight_per_kg is not None
