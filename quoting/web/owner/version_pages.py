"""The versions of the configuration, and undoing one."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from quoting.web.audit_wording import actor_names
from quoting.web.owner import version_wording
from quoting.web.owner.access import actor, owner_action, owner_page
from quoting.web.owner.pages import number_asked
from quoting.workshop import history
from quoting.workshop.models import ConfigVersion
from quoting.workshop.versions import Version

PAGE = 10


@owner_page
def page(request: HttpRequest, version: Version) -> HttpResponse:
    newest = number_asked(request, "version") or version.number
    rows = ConfigVersion.objects.defer("document").filter(number__lte=newest).order_by("-number")
    shown, people = Paginator(rows, PAGE).get_page(request.GET.get("page")), actor_names()
    entries = [
        (row, people.get(row.actor), version_wording.of_version(row.number)) for row in shown
    ]
    return render(request, "owner/history.html", {"page": shown, "entries": entries})


@owner_action
def undo(request: HttpRequest, version: Version, number: int) -> None:
    try:
        history.undo(number, actor(request))
    except history.ChangedSince as error:
        raise history.ChangedSince(
            error.difference, version_wording.called(error.difference)
        ) from error
    messages.success(request, _("The change is undone."))
