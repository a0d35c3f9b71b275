"""The page on which suggestions are accepted, refused and undone."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from quoting.catalogue.store import open_catalogue
from quoting.memory import proposals
from quoting.web.desk.card_wording import CATEGORIES, worded
from quoting.web.site import numbers_in, signed_in, with_workshop
from quoting.workshop.errors import Refused
from quoting.workshop.versions import Version


def sign_in(request: HttpRequest) -> str:
    """The session's key is new at each sign-in, and the same in every tab."""
    return salted_hmac("cards", request.session.session_key or "").hexdigest()


@with_workshop
def page(request: HttpRequest, version: Version) -> HttpResponse:
    user = signed_in(request)
    if request.method == "POST":
        try:
            _answer(request)
        except Refused as error:
            messages.warning(request, str(error))
        return redirect("desk:cards")
    catalogue = open_catalogue(version.config)
    context = {
        "cards": [worded(each, catalogue) for each in proposals.show(user, sign_in(request))],
        "answered": [worded(each, catalogue) for each in proposals.answered(user, limit=30)],
        "muted": [(CATEGORIES[each.category], each.muted_until) for each in proposals.muted()],
        "replies": version.config.reply,
    }
    return render(request, "desk/cards.html", context)


def _answer(request: HttpRequest) -> None:
    user, text = signed_in(request), request.POST.get("text", "").replace("\r\n", "\n")
    for name in ("accept", "refuse"):
        for number in numbers_in(request, name)[:1]:
            proposals.answer(number, name == "accept", user, sign_in(request), text)
            if name == "accept":
                messages.success(request, _("It applies from the next request."))
    for number in numbers_in(request, "undo")[:1]:
        proposals.undo(number, user)
        messages.success(request, _("The change is undone."))
