from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from quoting.integrations.assistant import LOCAL, Caller
from quoting.web.outside.access import refusal, token_of


@login_not_required
@csrf_exempt
@require_POST
def endpoint(request: HttpRequest) -> HttpResponse:
    """The token is checked on every request, so that revoking it counts at once."""
    if refused := refusal(token := token_of(request), LOCAL.scopes):
        return refused
    assert token

    from quoting.integrations.mcp_server import answer_post  # slow to import, and seldom needed

    headers = {
        name: value
        for name, value in request.headers.items()
        if name.lower().startswith(("accept", "content-type", "mcp-")) and value.isascii()
    }
    answer = answer_post(Caller(token.actor, token.scopes, token), headers, request.body)
    return HttpResponse(answer.content, answer.headers.get("content-type"), answer.status_code)
