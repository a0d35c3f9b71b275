"""The page for a request that failed. It reads nothing from the database, which may be down."""

import sys

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views import defaults
from django.views.decorators.cache import never_cache

from quoting.background.outages import DATABASE_AWAY


@never_cache
def server_error(request: HttpRequest) -> HttpResponse:
    if not isinstance(sys.exception(), DATABASE_AWAY):
        return defaults.server_error(request)
    # The form's own nonce and CSRF token go back with it: a message that was stored after all is
    # not stored twice, and a forged form gains nothing.
    fields = [(name, value) for name, values in request.POST.lists() for value in values]
    context = {
        "typed": request.POST.get("message"),
        "others": [field for field in fields if field[0] != "message"],
        "had_files": bool(request.FILES),
    }
    page = render_to_string("unavailable.html", context)
    return HttpResponse(page, status=503, headers={"Retry-After": "30"})
