"""The page that corrects what people gave for a part."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache

from quoting.desk import given_facts
from quoting.desk.given_facts import Given
from quoting.enquiries import states
from quoting.quotes import revisions
from quoting.web.desk import actions, screen
from quoting.web.desk.gaps import FactsForm
from quoting.web.site import signed_in
from quoting.workshop import versions
from quoting.workshop.errors import Refused
from quoting.workshop.models import User

PLACES = {
    "request": _("For this request only."),
    "part": _("Kept for this part."),
    "supplier": _("Kept for all this supplier's parts."),
    "levy": _("Kept for all parts with this customs code."),
}


class CorrectionForm(FactsForm):
    def __init__(self, data: QueryDict | None, given: Given, user: User) -> None:
        super().__init__(data, initial={name: fact.value for name, fact in given.facts.items()})
        self.fields = {name: self.fields[name] for name in given.correctable_by(user)}
        for name, field in self.fields.items():
            field.help_text = PLACES[given.facts[name].place]

    def clean(self) -> dict[str, Any]:
        has_rate = self.cleaned_data.get("levy_percent") is not None
        if has_rate and {"customs_code", "levy_percent"} <= set(self.changed_data):
            message = _("Correct the code first. Its rate is asked for next, if it has none.")
            raise forms.ValidationError(message)
        return self.cleaned_data


@never_cache
def page(request: HttpRequest, pk: int) -> HttpResponse:
    enquiry, version, user = actions.as_seen(request, pk), versions.current(), signed_in(request)
    item = request.GET.get("item", "")
    if (given := given_facts.find(enquiry, item, version.config)) is None:
        return redirect("desk:enquiry", pk)
    form = CorrectionForm(request.POST or None, given, user)
    try:
        if form.is_valid():
            if request.POST.get("version") != str(version.number):
                raise states.changed_meanwhile()
            given_facts.correct(enquiry, item, form.cleaned_data, version, user)
            messages.success(request, _("Saved."))
            if form.has_changed() and revisions.current(enquiry):
                notice = _("The quote that was sent keeps its prices. Revise it if need be.")
                messages.warning(request, notice)
            return redirect("desk:enquiry", pk)
    except Refused as error:
        form.add_error(None, str(error))
    context = {"enquiry": screen.enquiry_of(pk), "given": given, "form": form, "version": version}
    return render(request, "desk/given_facts.html", context)
