from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from quoting.web.fields import Email
from quoting.web.owner.access import actor, owner_action, owner_page
from quoting.web.repeats import SecretPage
from quoting.web.site import signed_in
from quoting.workshop import invitations, team, tokens, two_step
from quoting.workshop.errors import Refused
from quoting.workshop.links import link
from quoting.workshop.models import Invitation, Role, User
from quoting.workshop.versions import Version


class InvitationForm(forms.Form):
    email = Email(label=_("Email address"))
    role = forms.ChoiceField(
        label=_("Role"),
        help_text=_("Staff handle requests. An owner also changes prices and settings."),
        choices=Role.choices,
        initial=Role.STAFF,
        widget=forms.RadioSelect({"class": "choices"}),
    )


@owner_page
def page(request: HttpRequest, version: Version) -> HttpResponse:
    """A link is shown in this one response."""
    context: dict[str, object] = {}
    resetting = request.POST.get("reset", "")
    form = InvitationForm(None if resetting else request.POST or None)
    if resetting:
        member = get_object_or_404(User, email=resetting)
        arguments = team.reset_link_arguments(member, actor(request))
        context = {"link": link("owner:reset", *arguments), "link_for": member.email}
    elif form.is_valid():
        email, role = form.cleaned_data["email"], Role(form.cleaned_data["role"])
        try:
            token = invitations.invite(email, role, actor(request))
            context = {"link": link("owner:welcome", token), "link_for": email}
            form = InvitationForm()
        except Refused as error:
            form.add_error("email", str(error))
    members = User.objects.order_by("-is_active", "name")
    context |= {
        "form": form,
        "members": [(member, tokens.made_by(member.actor)) for member in members],
        "invitations": Invitation.objects.filter(expires_at__gt=timezone.now()),
    }
    shown = render(request, "owner/team.html", context)
    return SecretPage(shown.content) if "link" in context else shown


@owner_action
def set_access(request: HttpRequest, version: Version, pk: int) -> None:
    role = next((role for role in Role if role == request.POST.get("role")), None)
    member = get_object_or_404(User, pk=pk)
    team.set_access(member, role, signed_in(request), request.POST.get("seen", ""))


@owner_action
def switch_off_two_step(request: HttpRequest, version: Version, pk: int) -> None:
    two_step.switch_off_for(get_object_or_404(User, pk=pk), signed_in(request))


@owner_action
def withdraw(request: HttpRequest, version: Version, pk: int) -> None:
    invitations.withdraw(pk, actor(request))
