"""The line editor's rows. All its state is in the form."""

from dataclasses import replace
from decimal import Decimal
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.http import urlencode
from django.utils.translation import gettext_lazy as _

from quoting.desk.drafting import Edit
from quoting.quotes.choices import MAX_LINES, Choice, Typed
from quoting.web.fields import Line, Number, Switch

ZERO = Decimal(0)


def _discount(label: Any) -> Number:
    return Number(label, min_value=0, max_value=100, required=False)


class RowForm(forms.Form):
    all_optional = True

    kind = forms.ChoiceField(choices=[(kind, kind) for kind in ("job", "part", "free")])
    item = forms.CharField(max_length=130, required=False, strip=False)
    group = forms.IntegerField()
    agreed = forms.IntegerField(required=False)
    label = Line(_("Description"), max_length=300)
    quantity = Number(_("Quantity"), decimal_places=3, min_value=Decimal("0.001"), max_value=9999)
    unit_price = Number(_("Unit price"), min_value=0, max_value=100_000, required=False)
    cost = Number(_("Cost to you (€)"), min_value=0, max_value=100_000, required=False)
    discount = _discount(_("Discount (%)"))

    def __init__(self, data: QueryDict, key: int) -> None:
        super().__init__(data, prefix=str(key), use_required_attribute=False)
        self.key = key
        is_free = self["kind"].value() == "free"
        self.fields["label"].required = self.fields["unit_price"].required = is_free

    def choice(self, discount: Decimal | None, actor: str) -> Choice:
        typed, free = self.cleaned_data, None
        if typed["kind"] == "free":
            free = Typed(typed["label"], typed["unit_price"], typed["cost"], actor)
        own = typed["discount"]
        percent = (discount or ZERO) if own is None else own
        return Choice(
            typed["group"],
            typed["kind"],
            typed["item"],
            typed["quantity"],
            percent,
            free,
            typed["agreed"],
        )


class SheetForm(forms.Form):
    all_optional = True

    discount = _discount(_("Discount on every line that has none (%)"))
    based_on = forms.IntegerField(required=False, widget=forms.HiddenInput)
    examined = Switch(_("We have examined the equipment"))

    def __init__(self, data: QueryDict) -> None:
        super().__init__(data)
        self.rows = [RowForm(data, key) for key in keys(data)]

    def is_complete(self) -> bool:
        return all([self.is_valid(), *(row.is_valid() for row in self.rows)])

    def is_like(self, other: "SheetForm") -> bool:
        return self.is_complete() and self.edit("") == other.edit("")

    def choices(self, actor: str) -> dict[int, Choice]:
        """By key, of the rows that can be read."""
        discount = self.cleaned_data["discount"] if self.is_valid() else None
        found = {row.key: row.choice(discount, actor) for row in self.rows if row.is_valid()}

        def root(key: int) -> int:
            """A line may go with one that itself goes with another."""
            path = []
            while key in found and key not in path:
                path.append(key)
                key = found[key].group
            return min(path[path.index(key) :]) if key in path else key

        return {key: replace(choice, group=root(key)) for key, choice in found.items()}

    def edit(self, actor: str) -> Edit:
        costs = {
            row.cleaned_data["item"]: row.cleaned_data["cost"]
            for row in self.rows
            if row.is_valid() and row.cleaned_data["kind"] == "part" and row.cleaned_data["cost"]
        }
        choices = list(self.choices(actor).values())
        return Edit(
            choices, bool(self["examined"].value()), costs, self.cleaned_data.get("based_on")
        )


def keys(data: QueryDict) -> list[int]:
    """One more than the limit at most, so that going past it is refused and not cut short."""
    found = (int(key[:6]) for key in data.getlist("rows") if key.isdecimal())
    return list(dict.fromkeys(found))[: MAX_LINES + 1]


def encoded(data: QueryDict) -> str:
    """Without what belongs to one click or one showing of the page."""
    lasting = {"rows", *SheetForm.base_fields}
    return urlencode([pair for pair in data.lists() if pair[0] in lasting or "-" in pair[0]], True)


def as_data(edit: Edit) -> QueryDict:
    data = QueryDict(mutable=True)
    data.update({"examined": "on" * edit.examined, "based_on": str(edit.based_on)})
    groups: dict[int, int] = {}
    for choice in edit.choices:
        values: dict[str, Any] = {"quantity": choice.quantity, "agreed": choice.agreed_id}
        if choice.discount_percent:
            values["discount"] = choice.discount_percent
        if typed := choice.typed:
            values |= {"label": typed.label, "unit_price": typed.unit_price, "cost": typed.cost}
        elif choice.kind == "part":
            values["cost"] = edit.landed_costs.get(choice.item)
        key = append(data, choice.kind, choice.item, groups.get(choice.group), **values)
        groups.setdefault(choice.group, key)
    return data


def append(data: QueryDict, kind: str, item: str, group: int | None, **values: Any) -> int:
    """A row that starts a group gives it its key, which no removed row's group can share."""
    taken = [data.get(f"{key}-group", "") for key in keys(data)]
    key = max([0, *keys(data), *(int(each[:6]) for each in taken if each.isdecimal())]) + 1
    data.appendlist("rows", str(key))
    row = {"kind": kind, "item": item, "group": key if group is None else group, "quantity": 1}
    data.update({f"{key}-{n}": str(v) for n, v in (row | values).items() if v is not None})
    return key


def remove(data: QueryDict, key: str) -> None:
    data.setlist("rows", [each for each in data.getlist("rows") if each != key])
