from ipaddress import ip_address, ip_network

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import get_language
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from quoting.agent.findings import codes, restored
from quoting.enquiries.customers import Contact
from quoting.enquiries.models import Channel, Enquiry, State, with_photo_ids
from quoting.enquiries.states import WAITING_FOR_STAFF
from quoting.flows import intake
from quoting.quotes.models import Status
from quoting.web.customer.forms import AnswerForm, RequestForm
from quoting.workshop import versions
from quoting.workshop.errors import Refused


@login_not_required
@never_cache
def form(request: HttpRequest) -> HttpResponse:
    version = versions.latest()
    if version is None:
        return render(request, "customer/closed.html")
    sent = (request.POST, request.FILES) if request.method == "POST" else ()
    filled = RequestForm(*sent, territory=version.config.workshop.territory)
    try:
        if sent:
            intake.check_rate(_origin(request))  # before any work on the photos
        if filled.is_valid():
            return redirect("customer:enquiry", intake.receive(_new_request(request, filled)).token)
    except intake.TooManyRequests as error:
        typed = RequestForm(territory="")
        typed.initial = request.POST.dict()
        return render(request, "customer/form.html", {"form": typed, "problem": error}, status=429)
    return render(request, "customer/form.html", {"form": filled})


@login_not_required
@never_cache
def enquiry(request: HttpRequest, token: str) -> HttpResponse:
    enquiry = get_object_or_404(Enquiry.objects.select_related("customer"), token=token)
    stamp = f"{enquiry.state}-{enquiry.state_since.timestamp()}"
    is_poll = bool(getattr(request, "htmx", False))
    if is_poll and request.GET.get("seen") == stamp:
        return HttpResponse(status=204)

    conversation = list(with_photo_ids(enquiry).filter(held=False))
    questions = conversation.pop().questions if enquiry.state == State.ASKED else []
    sent = (request.POST, request.FILES) if request.method == "POST" else ()
    answer = AnswerForm(*sent, questions=questions)
    if answer.is_valid():
        try:
            intake.reply(enquiry, answer.text, answer.cleaned_data["photos"])
            return redirect("customer:enquiry", token)
        except Refused as error:
            answer.add_error(None, str(error))
    context = {
        "enquiry": enquiry,
        "stamp": stamp,
        "conversation": conversation,
        "form": answer,
        "quote": enquiry.quotes.filter(status=Status.ISSUED).last(),
        "today": versions.current().config.today(),
        "with_staff": enquiry.state in WAITING_FOR_STAFF,
        "person_asked": "wants_a_person" in codes(restored(enquiry.findings)),
    }
    return render(request, "customer/_status.html" if is_poll else "customer/enquiry.html", context)


@login_not_required
@require_POST
def ask_for_a_person(request: HttpRequest, token: str) -> HttpResponse:
    intake.ask_for_a_person(get_object_or_404(Enquiry, token=token))
    return redirect("customer:enquiry", token)


def _new_request(request: HttpRequest, form: RequestForm) -> intake.NewRequest:
    typed = form.cleaned_data
    return intake.NewRequest(
        text=typed["message"],
        contact=Contact(typed["name"], typed["email"], typed["phone"]),
        channel=Channel.FORM,
        language=get_language()[:2],
        photos=typed["photos"],
        origin=_origin(request),
        nonce=typed["nonce"],
    )


def _origin(request: HttpRequest) -> str:
    """One subscriber has a whole IPv6 network to choose addresses from."""
    address = ip_address(request.META["REMOTE_ADDR"])
    if address.version == 6 and not address.ipv4_mapped:
        return str(ip_network((address, 64), strict=False))
    return str(address)
