"""Who is knocking, for the limits on requests and on wrong passwords."""

import secrets
from datetime import timedelta
from ipaddress import IPv6Address, ip_address, ip_network

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.crypto import salted_hmac

REMEMBERED = timedelta(days=365)
# No traffic comes from this block (RFC 6666), so its addresses are free to stand for browsers.
_BROWSERS = IPv6Address("100::")


def origin(request: HttpRequest) -> str:
    """Never from a header: the server has already applied the one of a trusted proxy."""
    try:
        address = ip_address(request.META.get("REMOTE_ADDR", ""))
    except ValueError:  # some proxies say "unknown"
        return "::"
    if isinstance(address, IPv6Address):
        # One subscriber has a whole network to choose addresses from.
        return str(address.ipv4_mapped or ip_network((address, 64), strict=False).network_address)
    return str(address)


def lockout_origin(request: HttpRequest) -> str:
    """A browser that has been in this account has a count of its own, which nobody else can fill.

    Otherwise a stranger behind the same address could keep the owner out for good.
    """
    name = _cookie_name(request.POST.get("username", ""))
    return request.get_signed_cookie(name, None, max_age=REMEMBERED) or origin(request)


def remember_browser(response: HttpResponse, email: str) -> HttpResponse:
    response.set_signed_cookie(
        _cookie_name(email),
        str(_BROWSERS + secrets.randbits(64)),
        max_age=REMEMBERED,
        path=reverse("login"),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


def _cookie_name(email: str) -> str:
    """The signature covers the name, so a cookie is good for one account."""
    return "known-" + salted_hmac("browser", email.strip().lower()).hexdigest()[:24]
