from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from quoting.web.fields import Categories, Line
from quoting.web.owner.access import actor, owner_page
from quoting.web.repeats import SecretPage
from quoting.web.site import numbers_in
from quoting.workshop import tokens
from quoting.workshop.links import link
from quoting.workshop.models import Scope, Token
from quoting.workshop.versions import Version


class TokenForm(forms.Form):
    name = Line(_("What it is for"), _("Such as “our website”."), required=True, max_length=100)
    scopes = Categories(_("It can"), choices=Scope.choices)


@owner_page
def page(request: HttpRequest, version: Version) -> HttpResponse:
    """A token is shown in this one response."""
    for number in numbers_in(request, "revoke"):
        tokens.revoke(number, actor(request))
        return redirect(request.path)
    form, secret = TokenForm(request.POST or None), ""
    if form.is_valid():
        secret, form = tokens.create(**form.cleaned_data, actor=actor(request)), TokenForm()
    rows = [
        (token, [Scope(scope).label for scope in token.scopes])
        for token in Token.objects.filter(is_revoked=False).order_by("pk")
    ]
    context = {"form": form, "secret": secret, "tokens": rows, "mcp": link("mcp")}
    shown = render(request, "owner/tokens.html", context)
    return SecretPage(shown.content) if secret else shown
