"""Changing the configuration piece by piece, seeing what changed, and taking a change back."""

import json
import re
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from django.utils.text import slugify
from django.utils.translation import gettext as _
from pydantic import ValidationError

from quoting.audit.log import audited
from quoting.workshop import versions
from quoting.workshop.configuration import Configuration
from quoting.workshop.errors import Refused
from quoting.workshop.models import ConfigVersion
from quoting.workshop.problems import Invalid

Document = dict[str, Any]
Units = dict[tuple[str, str], Any]  # each setting and each item, by section and name
_TERRITORIAL = ("territory", "levy")
LISTS = ("supplier", "category", "part", "fit", "job", "reply", "levy")
_NAMED_BY = {"category": "name", "part": "item"}


class Difference(NamedTuple):
    """One setting, or one item of a list. None stands for absent."""

    section: str
    name: str
    before: Any
    after: Any


def document_of(config: Configuration | None) -> Document:
    if config is None:
        return {"format": 1}
    return config.model_dump(mode="json", by_alias=True, exclude_none=True)


def items(document: Document, kind: str) -> list[Document]:
    holder = document.setdefault("territory", {}) if kind == "levy" else document
    found: list[Document] = holder.setdefault(kind, [])
    return found


def identity(kind: str, item: Document) -> str:
    if kind == "levy":  # two rules may share a code and even their dates
        rates = sorted((item.get("rates") or {}).items())
        dates = (item.get("from", ""), item.get("until", ""))
        return "_".join((item["customs_code"], *dates, *(f"{n}{rate}" for n, rate in rates)))
    return str(item[_NAMED_BY.get(kind, "key")])


def item(document: Document, kind: str, name: str) -> Document:
    """The category or the part's note of that name, added if there is none."""
    found = items(document, kind)
    if not any(identity(kind, each) == name for each in found):
        found.append({_NAMED_BY[kind]: name})
    return next(each for each in found if identity(kind, each) == name)


def free_key(wording: str, taken: Collection[str], fallback: str) -> str:
    stem = re.sub(r"-+", "_", slugify(wording))[:30] or fallback
    keys = (stem, *(f"{stem}_{number}" for number in range(2, len(taken) + 2)))
    return next(key for key in keys if key not in taken)


def change(actor: str, edit: Callable[[Document], None]) -> versions.Version:
    """Apply an edit to whatever is in force now, so that changes made elsewhere are kept."""
    with audited():
        latest = versions.latest()
        document = document_of(latest.config if latest else None)
        edit(document)
        try:
            config = Configuration.model_validate(document)
        except ValidationError as error:
            raise Invalid(error, document) from error
        return versions.save(config, actor)


def remove(kind: str, name: str, actor: str) -> versions.Version:
    def without(document: Document) -> None:
        found = items(document, kind)
        found[:] = [item for item in found if identity(kind, item) != name]

    return change(actor, without)


def differences(number: int) -> list[Difference]:
    """What this version changed."""
    rows = ConfigVersion.objects.filter(number__in=(number - 1, number))
    documents = {row.number: _units(json.loads(row.document)) for row in rows}
    before, after = documents.get(number - 1, {}), documents.get(number, {})
    return [
        Difference(*unit, before.get(unit), after.get(unit))
        for unit in before | after
        if before.get(unit) != after.get(unit)
    ]


def undo(number: int, actor: str) -> versions.Version:
    """Reverse one version, keeping every later change to something else."""
    if number <= 1:
        raise Refused(_("The first version has nothing before it to go back to."))

    def reverse(document: Document) -> None:
        units = _units(document)
        changes = differences(number)
        _keep_rules_with_their_territory(changes, units, number)
        for section, name, before, after in changes:
            if units.get((section, name)) != after:
                raise Refused(_("“%s” has changed again since. Undo that change first.") % name)
            units[section, name] = before
        document.clear()
        document["format"] = 1
        for (section, name), value in units.items():
            if value is not None and section in LISTS:
                items(document, section).append(value)
            elif value is not None:
                document.setdefault(section, {})[name] = value

    return change(actor, reverse)


def _keep_rules_with_their_territory(changes: list[Difference], now: Units, number: int) -> None:
    def rules(units: Units) -> Units:
        return {unit: value for unit, value in units.items() if unit[0] in _TERRITORIAL}

    then, place = (
        _units(json.loads(ConfigVersion.objects.get(number=number).document)),
        ("workshop", "territory"),
    )
    if any(change[:2] == place for change in changes) and rules(now) != rules(then):
        raise Refused(_("The levy rules have changed since. Undo that first."))
    if any(change.section in _TERRITORIAL for change in changes) and now[place] != then[place]:
        raise Refused(_("These rules were those of another territory."))


def _units(document: Document) -> Units:
    units = {
        (section, name): value
        for section, settings in document.items()
        if isinstance(settings, dict)
        for name, value in settings.items()
        if name != "levy"
    }
    for kind in LISTS:
        units |= {(kind, identity(kind, item)): item for item in items(document, kind)}
    return units
