"""An enquiry's audit entries, worded for staff."""

from typing import Any

from django.utils.translation import gettext_lazy as _

from quoting.audit.export import as_dict
from quoting.audit.models import Entry
from quoting.enquiries.models import Enquiry
from quoting.workshop.models import User

TITLES = {
    "enquiry.received": _("Request received"),
    "customer.answered": _("The customer answered"),
    "customer.asked_for_a_person": _("The customer asked for a person"),
    "model.request": _("Sent to the model"),
    "model.reply": _("The model's reply"),
    "model.failure": _("The model host failed"),
    "reader.reply": _("The built-in reader's reply (no model)"),
    "tool.call": _("Tool call"),
    "quote.drafted": _("Quote priced"),
    "quote.issued": _("Quote sent"),
    "run.ended": _("The agent finished"),
    "draft.approved": _("Draft approved"),
    "draft.withdrawn": _("Draft withdrawn"),
    "question.approved": _("Question approved"),
    "enquiry.set_aside": _("Request set aside"),
    "enquiry.handed_back": _("Handed back to the agent"),
    "personal_text.erased": _("Personal text erased"),
}


def trace_of(enquiry: Enquiry) -> list[dict[str, Any]]:
    people = {user.actor: user.name for user in User.objects.all()}
    return [
        as_dict(entry)
        | {
            "at": entry.at,
            "title": TITLES.get(entry.kind, entry.kind),
            "by": people.get(entry.actor),
        }
        for entry in Entry.objects.filter(enquiry_id=enquiry.pk).select_related("personal")
    ]
