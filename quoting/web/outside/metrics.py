from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from quoting.web.outside.access import refusal, token_of
from quoting.workshop.models import Scope


@login_not_required
@never_cache
@require_GET
def endpoint(request: HttpRequest) -> HttpResponse:
    if refused := refusal(token_of(request), {Scope.METRICS}):
        return refused
    from quoting.operations.monitoring import metrics  # most installations never load the library

    return HttpResponse(metrics.exposition(), "text/plain; version=0.0.4; charset=utf-8")
