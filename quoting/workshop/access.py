"""What a person has opened to others must not outlast their own access. Call inside `audited()`."""

from django.utils.translation import gettext as _

from quoting.audit.log import OPERATOR, record
from quoting.workshop.errors import Refused
from quoting.workshop.models import Invitation, Role, User


def require_owner(actor: str) -> None:
    """Refuse all but an active owner or the operator. Access may have ended mid-request."""
    owners = User.objects.filter(role=Role.OWNER, is_active=True)
    if actor != OPERATOR and actor not in (owner.actor for owner in owners):
        raise Refused(_("Only an owner can do this."))


def end_links(member: User, actor: str) -> None:
    """Revoke the invitations and password links that they made, and their own password link."""
    for _each in range(Invitation.objects.filter(made_by=member.actor).delete()[0]):
        record("account.invitation_withdrawn", actor)
    holders = User.objects.filter(link_made_by=member.actor) | User.objects.filter(pk=member.pk)
    holders.update(link_salt="", link_made_by="")


def end_sessions(member: User, actor: str) -> None:
    """End all their sessions, and revoke the links that any of those may have made."""
    member.session_round += 1
    member.save(update_fields=["session_round"])
    end_links(member, actor)
