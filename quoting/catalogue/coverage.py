"""How much of the catalogue can be priced today, and what would unblock the rest."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from decimal import Decimal

from django.db.models import BooleanField, Count, Expression, ExpressionWrapper, Q

from quoting.catalogue.catalogue import Catalogue
from quoting.catalogue.models import Part
from quoting.catalogue.offers import Row, Stocked
from quoting.pricing.refusals import Cause, Refusal

_BY_CATEGORY = (Cause.NO_WEIGHT, Cause.NO_CUSTOMS_CODE)
_BY_CODE = (Cause.NO_LEVY_RULE, Cause.AMBIGUOUS_LEVY)


@dataclass
class Coverage:
    total: int = 0
    refused: int = 0
    # For each cause, the parts by where its fix lies: a category, a customs code or a supplier.
    causes: dict[Cause, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    @property
    def priced(self) -> int:
        return self.total - self.refused


def coverage(catalogue: Catalogue) -> Coverage:
    """Parts that share every deciding fact share their fate, so one of each group is priced."""
    groups = (
        Part.objects.filter(supplier__in=catalogue.shelf.lists, vanished=False)
        .exclude(supplier__in=[s.key for s in catalogue.config.supplier if s.is_live])
        .values("supplier", "category", "customs_code", "ships_from", "available", "withheld")
        .annotate(has_price=_is_positive("price"), has_weight=_is_positive("weight_kg"))
        .annotate(parts=Count("pk"))
    )
    result = Coverage()
    for group in groups:
        row = Row(
            reference="",
            label="",
            category=group["category"],
            price=Decimal(bool(group["has_price"])),
            weight_kg=Decimal(bool(group["has_weight"])),
            customs_code=group["customs_code"],
            available=group["available"],
            ships_from=group["ships_from"],
        )
        part = Stocked(group["supplier"], row, "", withheld=group["withheld"])
        price = catalogue.price(part)
        result.total += group["parts"]
        if isinstance(price, Refusal):
            result.refused += group["parts"]
            for cause in price.causes:
                where = row.category if cause in _BY_CATEGORY else part.supplier
                if cause in _BY_CODE:
                    where = catalogue.facts(part).customs_code
                result.causes[cause][where] += group["parts"]
    return result


def _is_positive(column: str) -> Expression:
    return ExpressionWrapper(Q(**{f"{column}__gt": 0}), output_field=BooleanField())
