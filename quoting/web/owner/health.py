from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from quoting.operations.monitoring import health
from quoting.outbox import accounts
from quoting.web.owner.access import owner_page
from quoting.workshop.versions import Version

SET_ON = {"mailbox": "owner:mail", "sending": "owner:mail", "model": "owner:model"}


@owner_page
def page(request: HttpRequest, version: Version) -> HttpResponse:
    checks = health.current()
    context = {
        "checks": checks,
        "failing": [(each, SET_ON.get(each.part)) for each in checks if each.is_failing],
        "can_send": accounts.can_send(version.config),
    }
    return render(request, "owner/health.html", context)
