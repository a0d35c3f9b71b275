from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from quoting.answering import intake
from quoting.enquiries.customers import Contact
from quoting.enquiries.models import Channel
from quoting.web.customer.forms import TrialForm
from quoting.web.owner.access import owner_page
from quoting.workshop.versions import Version


@owner_page
def page(request: HttpRequest, version: Version) -> HttpResponse:
    form = TrialForm(request.POST or None)
    if form.is_valid():
        asked = intake.NewRequest(form.cleaned_data["message"], Contact(), Channel.TRIAL, "fr")
        return redirect("desk:enquiry", intake.receive(asked).pk)
    return render(request, "owner/trial.html", {"form": form})
