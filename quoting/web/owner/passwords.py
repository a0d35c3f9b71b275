"""Choosing a new password, from a link that an owner or the operator made."""

from typing import Any

from django.contrib.auth import views as auth_views
from django.contrib.auth.forms import SetPasswordForm
from django.http import HttpResponse
from django.urls import reverse_lazy
from django.utils.translation import gettext_lazy as _

from quoting.web.origins import remember_browser
from quoting.workshop import team
from quoting.workshop.models import User


class LoggedPasswordForm(SetPasswordForm):  # type: ignore[type-arg]
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["new_password1"].help_text = _("At least 10 characters.")

    def save(self, commit: bool = True) -> User:
        member: User = self.user
        team.set_password(member, self.cleaned_data["new_password1"])
        return member


class Reset(auth_views.PasswordResetConfirmView):
    """It signs nobody in, so it is no way round the second step."""

    template_name = "owner/reset.html"
    token_generator = team.PasswordLinks()
    form_class = LoggedPasswordForm
    success_url = reverse_lazy("login")

    def form_valid(self, form: LoggedPasswordForm) -> HttpResponse:
        return remember_browser(super().form_valid(form), form.user.email)


reset = Reset.as_view()
