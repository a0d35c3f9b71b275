"""What is checked on every request and set on every response, whatever the page."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.cache import add_never_cache_headers

from quoting.web.site import View

MAX_PROGRAM_BYTES = 200_000


def size_limit(get_response: View) -> View:
    """From the stated length, before anything is parsed. Django reads no further than that."""

    def middleware(request: HttpRequest) -> HttpResponse:
        stated = str(request.META.get("CONTENT_LENGTH", ""))
        size = int(stated) if stated.isdecimal() else 0
        if request.path.startswith(("/api/", "/mcp")) and size > MAX_PROGRAM_BYTES:
            detail = f"A message has at most {MAX_PROGRAM_BYTES} bytes."
            return JsonResponse({"detail": detail}, status=413)
        has_files = request.content_type == "multipart/form-data"
        limit = settings.MAX_UPLOAD_BYTES if has_files else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if size > limit:
            return render(None, "413.html", {"limit": limit}, status=413)
        return get_response(request)

    return middleware


def never_stored(get_response: View) -> View:
    """Unless it says otherwise, a page is kept by no proxy and by no shared computer."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if "Cache-Control" not in response:
            add_never_cache_headers(response)
        return response

    return middleware


def session_ended(get_response: View) -> View:
    """htmx would follow the redirect, and put the sign-in page inside the page that is open."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        leads_to = response.get("Location", "").partition("?")[0]
        if "HX-Request" in request.headers and leads_to == reverse("login"):
            return HttpResponse(status=401)
        return response

    return middleware
