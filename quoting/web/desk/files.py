"""What staff open or download: quotes, photos, mails and their attachments."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import never_cache

from quoting.enquiries.models import File, Photo
from quoting.inbox.models import Received
from quoting.quotes.models import Quote
from quoting.web import downloads


@never_cache
def pdf(request: HttpRequest, pk: int, revision: int) -> HttpResponse:
    return downloads.pdf(get_object_or_404(Quote, enquiry=pk, revision=revision))


@never_cache
def photo(request: HttpRequest, pk: int) -> HttpResponse:
    return HttpResponse(get_object_or_404(Photo, pk=pk).jpeg, content_type="image/jpeg")


@never_cache
def original(request: HttpRequest, pk: int) -> HttpResponse:
    row = get_object_or_404(Received.objects.exclude(kind=""), pk=pk)
    return downloads.untrusted(row.raw, f"mail-{pk}.eml")


@never_cache
def file(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(File, pk=pk)
    return downloads.untrusted(found.content, found.name)
