"""What each version of the configuration changed, and taking a change back."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from quoting.workshop import versions
from quoting.workshop.editing import LISTS, Document, change, document_of, identity, items
from quoting.workshop.errors import Refused
from quoting.workshop.models import ConfigVersion

Units = dict[tuple[str, str], Any]  # each setting and each item, by section and name
_TERRITORIAL = ("territory", "levy")


class Difference(NamedTuple):
    """One setting, or one item of a list. None stands for absent."""

    section: str
    name: str
    before: Any
    after: Any


class ChangedSince(Refused):
    """A later change blocks the undo. It keeps the difference, so that a page can name it."""

    def __init__(self, difference: Difference, called: str) -> None:
        super().__init__(_("“%s” has changed again since. Undo that change first.") % called)
        self.difference = difference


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


def in_force() -> Units:
    return _units(document_of(versions.current().config))


def every_item(kind: str) -> Iterator[Document]:
    """The items of this kind in every version. It reads the whole history."""
    for text in ConfigVersion.objects.values_list("document", flat=True).iterator(chunk_size=50):
        yield from items(json.loads(text), kind)


def undo(number: int, actor: str) -> versions.Version:
    """Reverse one version, keeping every later change to something else."""
    if number <= 1:
        raise Refused(_("The first version has nothing before it to go back to."))
    if number > versions.current().number:
        raise Refused(_("This no longer exists."))

    def reverse(document: Document) -> None:
        units = _units(document)
        changes = differences(number)
        _keep_rules_with_their_territory(changes, units, number)
        for difference in changes:
            section, name, before, after = difference
            if units.get((section, name)) != after:
                raise ChangedSince(difference, name)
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

    then = _units(json.loads(ConfigVersion.objects.get(number=number).document))
    place = ("workshop", "territory")
    if any(each[:2] == place for each in changes) and rules(now) != rules(then):
        raise Refused(_("The levy rules have changed since. Undo that first."))
    if any(each.section in _TERRITORIAL for each in changes) and now[place] != then[place]:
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
