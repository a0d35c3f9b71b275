"""Bringing a form up to date with what was saved while its page was open.

The page carries a mark of each value that it showed. The merged form is shown, never saved unseen:
an hourly rate means something else once prices are typed with VAT.
"""

import hashlib
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from quoting.web.fields import Number


def marks(form: forms.Form) -> str:
    return " ".join(_mark(field, _stored(field)) for field in form)


def catch_up(form: Any) -> list[str]:
    """Put the newer values in the fields that the person left alone, and word each of them."""
    shown = form.data.get("shown", "").split()
    if not shown:
        return []
    merged: QueryDict = form.data.copy()
    changed = []
    for field in form:
        stored = _stored(field)
        now, typed = _mark(field, stored), _mark(field, field.data)
        if now in shown or now == typed or field.field.disabled:
            continue
        if typed in shown:
            values = stored if isinstance(stored, list) else [stored]
            merged.setlist(field.html_name, [str(each) for each in values if each is not None])
        changed.append(f"{field.label} → {_worded(field, stored)}")
    form.data = merged
    return changed


def _stored(field: forms.BoundField) -> Any:
    value = field.field.prepare_value(field.initial)
    return bool(value) if field.widget_type == "checkbox" else value


def _texts(value: Any) -> list[str]:
    values = value if isinstance(value, list) else [value]
    texts = (str(each).strip() for each in values if each is not None)
    return sorted(text.replace("\r\n", "\n") for text in texts if text)


def _mark(field: forms.BoundField, value: Any) -> str:
    """The same for a value as it is stored and as a browser sends it back."""
    texts = _texts(value)
    if isinstance(field.field, Number):  # the page's language may have changed too
        texts = [text.replace(",", ".") for text in texts]
    return hashlib.sha256(repr((field.name, texts)).encode()).hexdigest()[:12]


def _worded(field: forms.BoundField, value: Any) -> str:
    names = {"True": _("Yes"), "False": _("No")}
    names |= {str(key): str(name) for key, name in getattr(field.field, "choices", ())}
    return Truncator(", ".join(names.get(text, text) for text in _texts(value)) or "—").chars(200)
