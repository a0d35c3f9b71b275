"""Sorting a supplier's families into the workshop's categories."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from quoting.catalogue.families import proposed, unsorted
from quoting.catalogue.lists.comparison import current_list
from quoting.catalogue.models import PriceList
from quoting.imports import import_jobs
from quoting.web.owner.access import actor, owner_page
from quoting.workshop.configuration import Configuration
from quoting.workshop.versions import Version
from quoting.workshop.words import fold

SHOWN = 300
NO_CATEGORY = "—"  # for the ticked families, where an empty value leaves each as it is


@owner_page
def page(request: HttpRequest, version: Version, key: str) -> HttpResponse:
    config, stored = version.config, current_list(key)
    if stored is None or key not in config.suppliers:
        raise Http404
    names = sorted(config.category_names.values(), key=fold)
    if request.method == "POST":
        chosen = _answers(request, stored)
        job = import_jobs.start(
            key, "resort", actor(request), _("Sort the families"), families=chosen
        )
        return redirect("owner:import", job.pk)

    left = unsorted(stored.family_sizes, stored.families, config)
    search = fold(request.GET.get("q", ""))
    families = [family for family in stored.family_sizes if search in fold(family)]
    families.sort(key=lambda family: (family not in left, -stored.family_sizes[family], family))
    rows = [
        {
            "family": family,
            "stored": stored.families.get(family, ""),
            "parts": stored.family_sizes[family],
            "is_unsorted": family in left,
            "category": proposed(family, stored.families, config),
        }
        for family in families[:SHOWN]
    ]
    context = {"supplier": config.suppliers[key], "rows": rows, "names": names}
    return render(request, "owner/families.html", context | {"hidden": len(families) - len(rows)})


def left_to_sort(stored: PriceList | None, config: Configuration) -> int:
    """None is asked for while the workshop has no category to sort them into."""
    if stored is None or not config.category_names:
        return 0
    return len(unsorted(stored.family_sizes, stored.families, config))


def _answers(request: HttpRequest, stored: PriceList) -> dict[str, str]:
    """Each row's own choice, unless it is ticked and a category is given for all that are."""
    sent = request.POST
    choices = dict(zip(sent.getlist("family"), sent.getlist("category"), strict=False))
    if name := sent.get("for_ticked"):
        choices |= dict.fromkeys(sent.getlist("ticked"), "" if name == NO_CATEGORY else name)
    for family, seen in zip(sent.getlist("family"), sent.getlist("stored"), strict=False):
        if stored.families.get(family, "") not in (seen, choices.get(family)):
            choices.pop(family, None)
            notice = _("“%s” was sorted elsewhere while the page was open, and stays so.")
            messages.warning(request, notice % family)
    return choices
