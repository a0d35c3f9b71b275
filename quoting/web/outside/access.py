from django.http import HttpRequest

from quoting.workshop import tokens
from quoting.workshop.models import Token


def token_of(request: HttpRequest) -> Token | None:
    """From the header alone: a cookie would let any page in the owner's browser call."""
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    return tokens.find(secret.strip()) if scheme.lower() == "bearer" else None
