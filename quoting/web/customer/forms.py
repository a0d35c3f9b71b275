from collections.abc import Sequence
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.text import format_lazy
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from quoting.agent.questions import Question
from quoting.answering.intake import MAX_CHARACTERS
from quoting.enquiries import photos
from quoting.enquiries.customers import Contact, international
from quoting.web.fields import Email, MessageField, NonceField
from quoting.workshop.errors import Refused


class PhotosInput(forms.FileInput):
    allow_multiple_selected = True


class PhotosField(forms.Field):
    def __init__(self) -> None:
        limits = format_lazy(
            _("Up to {count} photos of {size} MB each."),
            count=photos.MAX_PHOTOS,
            size=photos.MAX_MEGABYTES,
        )
        attributes = {
            "accept": "image/*",
            "data-max-files": photos.MAX_PHOTOS,
            "data-max-megabytes": photos.MAX_MEGABYTES,
            "data-limits": limits,
        }
        super().__init__(
            label=_("Photos"), help_text=limits, required=False, widget=PhotosInput(attributes)
        )

    def clean(self, value: Sequence[UploadedFile] | None) -> list[bytes]:
        files = value or []
        if len(files) > photos.MAX_PHOTOS:
            raise forms.ValidationError(str(self.help_text))
        try:
            return [photos.redraw(file, file.name or "", file.size or 0) for file in files]
        except Refused as error:
            raise forms.ValidationError(str(error)) from error


class ContactForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=100, required=False)
    email = Email(
        label=_("Email address"),
        required=False,
        error_messages={"invalid": _("Enter a valid email address.")},  # Django's says « courriel »
    )
    phone = forms.CharField(
        label=_("Phone"), max_length=30, required=False, widget=forms.TextInput({"type": "tel"})
    )

    def __init__(self, *args: Any, territory: str) -> None:
        super().__init__(*args)
        self._territory = territory

    def clean_phone(self) -> str:
        try:
            return international(self.cleaned_data["phone"], self._territory)
        except Refused as error:
            raise forms.ValidationError(str(error)) from error

    def contact(self) -> Contact:
        return Contact(*(self.cleaned_data[detail] for detail in Contact._fields))


class RequestForm(ContactForm):
    field_order = ["message", "photos"]

    message = MessageField(
        rows=5,
        label=_("What needs repairing?"),
        help_text=format_lazy(
            _("Give the model or the size if you know it. Up to {count} characters."),
            count=MAX_CHARACTERS,
        ),
    )
    photos = PhotosField()
    nonce = NonceField()

    def __init__(self, *args: Any, territory: str) -> None:
        super().__init__(*args, territory=territory)
        self.fields["name"].label = gettext("Your name")
        self.fields["email"].required = True
        for detail, kind in {"name": "name", "email": "email", "phone": "tel"}.items():
            self.fields[detail].widget.attrs["autocomplete"] = kind


class WithdrawalForm(forms.Form):
    name = forms.CharField(label=_("Your name"), max_length=100)
    email = Email(label=_("Where to send the receipt"), required=False)


class TrialForm(forms.Form):
    message = MessageField(rows=4, label=_("What a customer might write"))


class AnswerForm(forms.Form):
    all_optional = True  # any one answer will do, so no field is marked

    def __init__(self, *args: Any, questions: Sequence[Question]) -> None:
        super().__init__(*args)
        self.questions = questions
        for number, question in enumerate(questions):
            if question["choices"]:
                choices = [*question["choices"], gettext("I don't know")]
                self.fields[f"choice_{number}"] = forms.ChoiceField(
                    label=question["text"],
                    choices=[(choice, choice) for choice in choices],
                    required=False,
                    widget=forms.RadioSelect({"class": "choices"}),
                )
        open_questions = " ".join(q["text"] for q in questions if not q["choices"])
        label = gettext("Anything to add?") if questions else gettext("Your message")
        self.fields["message"] = MessageField(rows=3, label=open_questions or label, required=False)
        self.fields["photos"] = PhotosField()
        for name in ("message", "photos"):
            self.fields[name].widget.attrs["hx-preserve"] = "true"  # while the page updates

    def clean(self) -> None:
        if not self.errors and not any(self.cleaned_data.values()):
            raise forms.ValidationError(gettext("Choose or write an answer."))

    @property
    def text(self) -> str:
        answers = (answer for name, answer in self.cleaned_data.items() if name != "photos")
        return "\n\n".join(filter(None, answers))
