"""A form whose fields are places in the configuration's document."""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from quoting.workshop import editing
from quoting.workshop.configuration import Configuration
from quoting.workshop.editing import Document
from quoting.workshop.errors import Refused
from quoting.workshop.problems import Invalid

Group = tuple[Any, Sequence[str]]  # a heading, and the fields under it


class SettingsForm(forms.Form):
    title: Any = ""
    intro: Any = ""
    section = ""  # where a field lives, unless `paths` says otherwise
    paths: dict[str, str] = {}
    groups: Sequence[Group] = ()

    def __init__(self, data: QueryDict | None, config: Configuration | None) -> None:
        super().__init__(data)
        self.config = config
        self.prepare()
        root = self.root(editing.document_of(config))
        for name in self.fields:
            *holders, key = self.path(name)
            holder = reduce(lambda inner, step: inner.get(step, {}), holders, root)
            if key in holder:
                self.initial[name] = holder[key]

    def prepare(self) -> None:
        """Fill in the choices that depend on the configuration."""

    def root(self, document: Document) -> Document:
        return document

    def path(self, name: str) -> list[str]:
        return self.paths.get(name, f"{self.section}.{name}").strip(".").split(".")

    def write(self, document: Document) -> None:
        """An empty field is left out, and so takes its default."""
        root = self.root(document)
        for name, value in self.cleaned_data.items():
            *holders, key = self.path(name)
            holder = reduce(lambda inner, step: inner.setdefault(step, {}), holders, root)
            if value in (None, "", [], {}):
                holder.pop(key, None)
            else:
                holder[key] = value

    def commit(self, actor: str) -> None:
        editing.change(actor, self.write)

    def save(self, actor: str) -> bool:
        if not self.is_valid():
            return False
        try:
            self.commit(actor)
        except Invalid as error:
            by_key = {self.path(name)[-1]: name for name in self.fields}
            for path, problem in error.problems:
                name = next((by_key[step] for step in reversed(path) if step in by_key), None)
                self.add_error(name, f"{capfirst(problem)}.")
        except Refused as error:
            self.add_error(None, str(error))
        return not self.errors

    def grouped(self) -> Iterator[tuple[Any, list[forms.BoundField]]]:
        for heading, names in self.groups or [("", list(self.fields))]:
            yield heading, [self[name] for name in names if name in self.fields]


class ItemForm(SettingsForm):
    """One supplier, category, fit, job or levy rule; a new one if `identity` is empty."""

    kind = ""
    key_from = ""  # the field that a new item's key is made from

    def __init__(self, data: QueryDict | None, config: Configuration, identity: str = "") -> None:
        self.identity = identity
        super().__init__(data, config)

    def root(self, document: Document) -> Document:
        items = editing.items(document, self.kind)
        if not self.identity:
            items.append({})
            return items[-1]
        for item in items:
            if editing.identity(self.kind, item) == self.identity:
                return item
        raise Refused(_("This no longer exists."))

    def reserved_keys(self) -> set[str]:
        return {"description", "photo"}

    def write(self, document: Document) -> None:
        super().write(document)
        if self.key_from and not self.identity:
            *others, new = editing.items(document, self.kind)
            taken = {item["key"] for item in others} | self.reserved_keys()
            wording = self.cleaned_data[self.key_from]
            new["key"] = self.new_key = editing.free_key(wording, taken, self.kind)
