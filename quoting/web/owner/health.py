from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from quoting.flows.post import accounts
from quoting.flows.watching import health
from quoting.web.owner.access import owner_page
from quoting.workshop.versions import Version


@owner_page
def page(request: HttpRequest, version: Version) -> HttpResponse:
    context = {"checks": health.current(), "can_send": accounts.can_send(version.config)}
    return render(request, "owner/health.html", context)
