"""What a person has typed in the editor and not saved, kept so that leaving loses nothing."""

from quoting.audit.log import audited
from quoting.enquiries import states
from quoting.enquiries.models import Enquiry
from quoting.workshop.models import User


def of(enquiry: Enquiry, user: User) -> str:
    return enquiry.unsaved_lines.filter(user=user).values_list("fields", flat=True).first() or ""


def keep(enquiry: Enquiry, user: User, fields: str) -> None:
    """Replace the user's unsaved fields. Empty fields only delete them."""
    if fields == of(enquiry, user):
        return
    with audited():
        enquiry.unsaved_lines.filter(user=user).delete()
        if fields and not states.is_erased(enquiry.pk):
            enquiry.unsaved_lines.create(user=user, fields=fields)
