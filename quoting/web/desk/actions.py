from collections.abc import Callable
from functools import wraps

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from quoting.enquiries.models import Enquiry
from quoting.flows import decisions
from quoting.flows.decisions import Release
from quoting.web.desk.forms import SetAsideForm
from quoting.web.site import signed_in
from quoting.workshop.errors import Refused


def decision(act: Callable[..., None]) -> Callable[..., HttpResponse]:
    """A POST on an enquiry that leads back to its page, with any refusal shown there."""

    @require_POST
    @wraps(act)
    def view(request: HttpRequest, pk: int, **named: int) -> HttpResponse:
        try:
            act(request, get_object_or_404(Enquiry, pk=pk), **named)
        except Refused as error:
            messages.warning(request, str(error))
        return redirect("desk:enquiry", pk)

    return view


@decision
def release_quote(request: HttpRequest, enquiry: Enquiry, revision: int) -> None:
    result = decisions.release_quote(enquiry, revision, signed_in(request))
    if result is Release.SENT:
        messages.success(request, _("The quote is now on the customer's page."))
    elif result is Release.REPRICED:
        notice = _("Not sent: prices or terms have changed. Please read the updated draft.")
        messages.warning(request, notice)
    else:
        messages.warning(request, _("Not sent: part of this draft can no longer be priced."))


@decision
def release_question(request: HttpRequest, enquiry: Enquiry, message: int) -> None:
    decisions.release_question(enquiry, message, signed_in(request))
    messages.success(request, _("The question is now on the customer's page."))


@decision
def set_aside(request: HttpRequest, enquiry: Enquiry) -> None:
    form = SetAsideForm(request.POST)
    if not form.is_valid():
        raise Refused(_("Give a reason, in at most 300 characters."))
    decisions.set_aside(enquiry, form.cleaned_data["reason"], signed_in(request))


@decision
def hand_back(request: HttpRequest, enquiry: Enquiry) -> None:
    decisions.hand_back(enquiry, signed_in(request))


@decision
def note_acceptance(request: HttpRequest, enquiry: Enquiry) -> None:
    decisions.note_acceptance(enquiry, signed_in(request))
