from typing import get_args

from django import forms
from django.utils.translation import gettext_lazy as _

from quoting.audit.log import audited
from quoting.catalogue.lists.columns import NAMES
from quoting.catalogue.live.answers import credential_name
from quoting.web.fields import Line, Pairs, Secret, Whole
from quoting.web.owner.forms.base import KEY_LEFT_BEHIND, Group, ItemForm
from quoting.workshop import vault
from quoting.workshop.editing import Document
from quoting.workshop.sections import SourceField

LIVE = ("http", "mcp")
MAPPED = {f"field_{name}": name for name in get_args(SourceField)}


class SourceForm(ItemForm):
    title = _("Where the prices come from")
    all_optional = True
    kind, section = "supplier", "source"
    paths = {"how": "source.kind"} | {
        field: f"source.fields.{name}" for field, name in MAPPED.items()
    }
    groups = (
        Group("", ("how",)),
        Group(_("Connection"), ("url", "tool", "argument", "credential", "header")),
        Group(_("Fields of its answer"), ("rows_path", *MAPPED, "families")),
        Group(_("Limits"), ("timeout_seconds", "cache_minutes", "max_calls"), is_folded=True),
    )

    how = forms.ChoiceField(
        label=_("Source"),
        choices=[
            ("file", _("A file that I upload")),
            ("folder", _("A watched folder")),
            ("http", _("A JSON web service")),
            ("mcp", _("A tool on an MCP server")),
        ],
        initial="file",
        widget=forms.RadioSelect({"class": "choices"}),
    )
    url = Line(
        _("Address"), _("For a web service, put {query} where the words or the reference go.")
    )
    tool = Line(_("MCP tool"))
    argument = Line(_("Its argument for the words or the reference"), initial="query")
    credential = Secret(
        _("Key"),
        _("It is stored encrypted and never shown again. Leave empty to keep the one you gave."),
    )
    header = Line(_("Header that carries the key"), initial="Authorization")
    rows_path = Line(_("Where the list of parts is"), _("Such as data.items. Empty for the top."))
    families = Pairs(_("Its families"), _("One a line, such as: CHAINES VTT = Chaînes"))
    timeout_seconds = Whole(_("Wait at most (seconds)"), initial=5, required=False)
    cache_minutes = Whole(_("Reuse an answer for (minutes)"), initial=60, required=False)
    max_calls = Whole(_("Calls for one request"), initial=5, required=False)

    def prepare(self) -> None:
        self.fields |= {field: Line(NAMES[name]) for field, name in MAPPED.items()}

    def write(self, document: Document) -> None:
        super().write(document)
        supplier, how = self.root(document), self.cleaned_data["how"]
        supplier["source"].pop("credential", None)
        if how in ("file", "folder"):
            supplier["source"] = {"kind": how} if how == "folder" else None

    def clean(self) -> None:
        if self.cleaned_data.get("credential") and self.cleaned_data.get("how") not in LIVE:
            message = _("A file needs no key. Choose a service, or empty the field.")
            self.add_error("credential", message)

    def commit(self, actor: str) -> None:
        typed = self.cleaned_data
        with audited():
            super().commit(actor)
            if typed["how"] not in LIVE:
                return
            name = credential_name(self.identity, typed["url"])
            earlier = credential_name(self.identity, self.initial.get("url", ""))
            if typed["credential"]:
                vault.store(name, typed["credential"], actor)
            elif vault.holds(earlier) and not vault.holds(name):
                self.caveat = KEY_LEFT_BEHIND
