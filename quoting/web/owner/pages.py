"""What the owner's views share."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from quoting.web.owner.access import View, actor, owner_page
from quoting.web.owner.forms.base import PageForm, SettingsForm
from quoting.workshop.configuration import Configuration
from quoting.workshop.versions import Version


def saved(request: HttpRequest, form: PageForm) -> bool:
    """Save a form that was sent, and say so on the next page."""
    if is_saved := form.save(actor(request)):
        level = messages.WARNING if form.caveat else messages.SUCCESS
        messages.add_message(request, level, form.caveat or _("Saved."))
    return is_saved


def number_asked(request: HttpRequest, name: str) -> int | None:
    asked = request.GET.get(name, "")
    return int(asked[:9]) if asked.isdecimal() else None


def section(
    form_class: type[SettingsForm],
    template: str = "owner/form.html",
    extra: Callable[[Configuration], dict[str, Any]] = lambda config: {},
) -> View:
    @owner_page
    def page(request: HttpRequest, version: Version) -> HttpResponse:
        form = form_class(request.POST or None, version.config)
        if saved(request, form):
            return redirect(request.path)
        return render(request, template, {"form": form, **extra(version.config)})

    return page
