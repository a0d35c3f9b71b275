"""The versions of the configuration, in the words of its forms."""

import re
from typing import Any, NamedTuple

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from quoting.catalogue.explain import figure
from quoting.web.desk.trace import actor_names
from quoting.web.owner.access import actor, owner_action, owner_page
from quoting.web.owner.forms import agent, mail, workshop
from quoting.web.owner.forms.items import ITEM_FORMS
from quoting.workshop import editing
from quoting.workshop.models import ConfigVersion
from quoting.workshop.versions import Version

PAGE = 10
SHOWN = 12  # differences for one version
_FORMS = (
    *(workshop.OtherTerritoryForm, workshop.IdentityForm, workshop.PricesForm),
    *(workshop.OfferForm, mail.MailForm, agent.SendingForm, agent.ToolsForm, agent.ModelForm),
)


class Change(NamedTuple):
    what: str
    before: str
    after: str


@owner_page
def page(request: HttpRequest, version: Version) -> HttpResponse:
    rows = ConfigVersion.objects.defer("document").order_by("-number")
    if (upto := request.GET.get("version", "")).isdecimal():
        rows = rows.filter(number__lte=int(upto[:9]))
    shown, people = Paginator(rows, PAGE).get_page(request.GET.get("page")), actor_names()
    entries = []
    for row in shown:
        differences = editing.differences(row.number) if row.number > 1 else []
        changes = [change for each in differences[:SHOWN] for change in _in_words(each)]
        entries.append((row, people.get(row.actor), changes, max(0, len(differences) - SHOWN)))
    return render(request, "owner/history.html", {"page": shown, "entries": entries})


@owner_action
def undo(request: HttpRequest, version: Version, number: int) -> None:
    editing.undo(number, actor(request))
    messages.success(request, _("The change is undone."))


def _in_words(difference: editing.Difference) -> list[Change]:
    section, name, before, after = difference
    if section not in ITEM_FORMS:
        path = f"{section}.{name}"
        fields = (
            field
            for form in _FORMS
            for key, field in form.base_fields.items()
            if form.paths.get(key, f"{form.section}.{key}") == path
        )
        field = next(fields, None)
        others = {"paused": _("Paused"), "imported_parts": _("Imported parts")}
        label = str(field.label) if field else others.get(name, name)
        return [Change(label, _value(before, field), _value(after, field))]

    form, item = ITEM_FORMS[section], after or before
    called = item.get("label") or item.get("name") or name
    if section == "levy":
        called = item["customs_code"]
    title = f"{form.title} · {called}"
    if not (before and after):
        return [Change(title, "", _("added") if after else _("removed"))]
    labels = {key: field.label for key, field in form.base_fields.items()} | {"source": _("Source")}
    return [
        Change(f"{title} · {labels.get(key, key)}", _value(before.get(key)), _value(after.get(key)))
        for key in before | after
        if before.get(key) != after.get(key)
    ]


def _value(value: Any, field: object = None) -> str:
    named = {"compute": _("priced by rule"), "refuse": _("left to staff")}
    named |= dict(getattr(field, "choices", ()))
    match value:
        case bool():
            return _("Yes") if value else _("No")
        case list():
            return ", ".join(map(_value, value)) or "—"
        case dict():
            return " ; ".join(f"{key} = {_value(inner)}" for key, inner in value.items()) or "—"
        case str() if re.fullmatch(r"\d+\.\d+", value):
            return figure(value)
    return "—" if value in (None, "") else str(named.get(value, value))
