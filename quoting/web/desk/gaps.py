"""The facts that people give for a part, and the form that asks for those that it lacks."""

import re
from decimal import Decimal
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from quoting.desk.given_facts import Given
from quoting.desk.refusals import Gap
from quoting.pricing.terms import Supplied
from quoting.web.fields import Line, Number, Switch
from quoting.workshop.models import User
from quoting.workshop.values import customs_digits

MAX_KILOGRAMS = 80
CENT = Decimal("0.01")


class Weight(Number):
    """In kilograms, unless it says grams."""

    def to_python(self, value: Any) -> Any:
        number, unit = re.findall(r"(?is)\A(.*?)\s*(kg|gr?|)\Z", str(value or "").strip()[:30])[0]
        weight = super().to_python(number)
        is_grams = weight is not None and weight.is_finite() and unit.lower().startswith("g")
        return weight.scaleb(-3) if is_grams else weight


class FactsForm(forms.Form):
    all_optional = True

    weight_kg = Weight(
        _("Weight of one unit (kg)"),
        decimal_places=4,
        help_text=_("In kilograms: 0,85 for 850 g."),
        min_value=Decimal("0.001"),
        max_value=MAX_KILOGRAMS,
        # A phone's keypad for figures has no “g”, so the advice is in kilograms.
        error_messages={"max_value": _("That is very heavy. Is it in kilograms?")},
        required=False,
    )
    customs_code = Line(
        _("Customs code"),
        _("At least 6 digits. It is usually on the supplier's invoice."),
        widget=forms.TextInput({"inputmode": "numeric", "class": "short"}),
    )
    freight_percent = Number(
        _("Freight, as a share of the goods (%)"),
        help_text=_("Give this, the price per kilogram, or both: they add up."),
        min_value=0,
        max_value=1000,
        required=False,
    )
    freight_per_kg = Number(
        _("Freight per kilogram (€)"), min_value=0, max_value=1000, required=False
    )
    levy_percent = Number(_("All import levies (%)"), min_value=0, max_value=100, required=False)
    landed_cost = Number(
        _("Landed cost of one unit, for this once (€)"),
        help_text=_(
            "What it costs you in all, with freight and levies, without VAT that you recover."
        ),
        min_value=CENT,
        max_value=100_000,
        required=False,
    )

    def clean_customs_code(self) -> str:
        typed = self.cleaned_data["customs_code"]
        try:
            digits: str = typed and customs_digits(typed)
        except ValueError:
            digits = "?"
        if 0 < len(digits) < 6:
            raise forms.ValidationError(_("A customs code has 6 to 12 digits."))
        return digits


def facts_in_words(given: Given) -> list[tuple[Any, str]]:
    """Each fact's label and value, as the form shows them."""
    fields = FactsForm.base_fields
    return [
        (fields[name].label, fields[name].prepare_value(fact.value))
        for name, fact in given.facts.items()
        if fact.value is not None
    ]


class GapForm(FactsForm):
    keep = Switch(_("Keep it, so that it is not asked again"))

    def __init__(self, data: QueryDict | None, gap: Gap, user: User) -> None:
        super().__init__(data, auto_id=f"{slugify(gap.offer.item)}-%s", initial={"keep": True})
        self.gap, self._actor = gap, user.actor
        keepable = gap.keepable_by(user)
        self.is_once_only = len(keepable) < len(gap.facts)
        shown = [*gap.facts, *(["keep"] if keepable else []), "landed_cost"]
        self.fields = {name: self.fields[name] for name in shown}
        if "levy_percent" in self.fields:
            hint = _("For customs code %s, such as 6,5 for OM 4 and OMR 2,5.")
            self.fields["levy_percent"].help_text = hint % gap.customs_code

    def facts(self) -> list[forms.BoundField]:
        return [field for field in self if field.name != "landed_cost"]

    def supplied(self) -> Supplied:
        given = {name: fact for name, fact in self.cleaned_data.items() if name != "keep"}
        return Supplied(self._actor, **given)
