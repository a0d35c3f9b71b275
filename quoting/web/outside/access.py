from collections.abc import Collection

from django.http import HttpRequest, JsonResponse

from quoting.workshop import tokens
from quoting.workshop.models import Token


def token_of(request: HttpRequest) -> Token | None:
    """From the header alone: a cookie would let any page in the owner's browser call."""
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    return tokens.find(secret.strip()) if scheme.lower() == "bearer" else None


def refusal(token: Token | None, any_of: Collection[str]) -> JsonResponse | None:
    if token is None:
        challenge = {"WWW-Authenticate": "Bearer"}
        return JsonResponse({"detail": "A token is needed."}, status=401, headers=challenge)
    if set(token.scopes).isdisjoint(any_of):
        return JsonResponse({"detail": "This token has no scope for this."}, status=403)
    return None
