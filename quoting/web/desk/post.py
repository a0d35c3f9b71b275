"""The mail that needs a person's eye: unsent, unreadable, or taken for a machine's."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from quoting.desk import mail_status, unsent_letters
from quoting.inbox import ingestion
from quoting.inbox.models import Received
from quoting.outbox.models import Delivery, Letter
from quoting.web.site import numbers_in, signed_in, with_workshop
from quoting.workshop.errors import Refused
from quoting.workshop.versions import Version

PAGE = 30


@with_workshop
def page(request: HttpRequest, version: Version) -> HttpResponse:
    tab = "in" if request.GET.get("tab") == "in" else "out"
    rows = mail_status.set_aside() if tab == "in" else unsent_letters.unsent().order_by("-pk")
    shown = Paginator(rows, PAGE).get_page(request.GET.get("page"))
    context = {"tab": tab, "page": shown, "post": mail_status.of(version.config)}
    letters = [each for each in shown if isinstance(each, Letter)]
    sendable = (Delivery.HELD, Delivery.WAITING)
    context["sendable"] = " ".join(str(each.pk) for each in letters if each.delivery in sendable)
    return render(request, "desk/post.html", context)


@require_POST
def decide_letters(request: HttpRequest) -> HttpResponse:
    try:
        unsent_letters.send_again(numbers_in(request, "send"), signed_in(request))
        unsent_letters.give_up(numbers_in(request, "drop"), signed_in(request))
    except Refused as error:
        messages.warning(request, str(error))
    enquiry = numbers_in(request, "enquiry")
    return redirect("desk:enquiry", enquiry[0]) if enquiry else redirect("desk:post")


@never_cache
def received(request: HttpRequest, pk: int) -> HttpResponse:
    row = get_object_or_404(Received.objects.exclude(kind="").defer("raw"), pk=pk)
    try:
        if "request" in request.POST:
            filed = ingestion.treat_as_a_request(row, signed_in(request))
            return redirect("desk:enquiry", filed.enquiry_id)
        if "dismiss" in request.POST:
            ingestion.dismiss(row, signed_in(request))
            return redirect("desk:post")
    except Refused as error:
        messages.warning(request, str(error))
    return render(request, "desk/received.html", {"mail": row})
