"""Responses that are files."""

from collections.abc import Iterable

from django.http import HttpResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header

from quoting.quotes.models import Quote
from quoting.quotes.pdf import file_name, pdf_to_show


def table(content: Iterable[bytes], name: str) -> StreamingHttpResponse:
    return StreamingHttpResponse(content, "text/csv; charset=utf-8", headers=saved_as(name))


def pdf(quote: Quote) -> HttpResponse:
    headers = saved_as(file_name(quote), as_attachment=False)
    return HttpResponse(pdf_to_show(quote), "application/pdf", headers=headers)


def untrusted(content: bytes | memoryview, name: str) -> HttpResponse:
    """A stranger's file is never shown by the browser, whatever it says it is."""
    return HttpResponse(content, "application/octet-stream", headers=saved_as(name))


def saved_as(name: str, as_attachment: bool = True) -> dict[str, str]:
    return {"content-disposition": content_disposition_header(as_attachment, name) or ""}
