from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from quoting.memory import curating, curation
from quoting.runs import model_host
from quoting.web.owner.access import actor, owner_page
from quoting.web.owner.memory import catch_up
from quoting.workshop.errors import Refused
from quoting.workshop.versions import Version


@owner_page
def page(request: HttpRequest, version: Version) -> HttpResponse:
    catch_up(request)
    edits = {
        name.removeprefix("file:"): str(text)
        for name, text in request.POST.items()
        if name.startswith("file:")
    }
    try:
        if request.method == "POST":
            return redirect(_act(request, version, edits))
    except Refused as error:
        messages.warning(request, str(error))
    context: dict[str, Any] = {
        "standing": curation.standing(version.config.today()),
        "has_model": model_host.model_name(version.config),
        "embedding_name": version.config.model.embedding_name,
    }
    if draft := curation.pending():
        context |= {
            "draft": draft,
            "seen": curation.mark(draft),
            "texts": curation.texts(draft) | edits,
            "set_aside": curation.why_set_aside(draft),
            "threads": curating.waiting_on_customers(curation.open_enquiries(draft)),
        }
    return render(request, "owner/curation.html", context)


def _act(request: HttpRequest, version: Version, edits: dict[str, str]) -> str:
    seen, owner = request.POST.get("seen", ""), actor(request)
    match request.POST.get("do"):
        case "draft" | "draft_with_model" as wish:
            curating.prepare(version, wish == "draft_with_model", owner)
        case "reject":
            curation.reject(seen, owner)
        case "approve":
            curating.approve(seen, edits, owner)
            messages.success(request, _("The memory is tidied."))
            curating.rebuild_index(version, owner)
            return "owner:memory"
        case "index":
            curating.rebuild_index(version, owner)
            messages.success(request, _("The index is rebuilt."))
    return "owner:curation"
