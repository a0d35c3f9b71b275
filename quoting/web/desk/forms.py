from django import forms
from django.utils.translation import gettext_lazy as _


class SetAsideForm(forms.Form):
    reason = forms.CharField(
        label=_("Reason"),
        help_text=_("For the workshop only, such as “settled by phone”."),
        max_length=300,
    )
