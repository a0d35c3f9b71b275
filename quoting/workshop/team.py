"""Who may sign in."""

from django.contrib.auth.tokens import default_token_generator
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from quoting.audit.log import audited, record
from quoting.workshop.errors import Refused
from quoting.workshop.models import Role, User


def member_with(email: str) -> User:
    if member := User.objects.filter(email__iexact=email).first():
        return member
    raise Refused(_("No account has the address %s.") % email)


def set_access(member: User, role: Role | None, by: User) -> None:
    """No role means no access. The account stays, since the log speaks of it."""
    with audited():
        by.refresh_from_db()
        if member == by or not (by.is_owner and by.is_active):  # so one owner always remains
            raise Refused(_("You cannot change your own access."))
        member.is_active, member.role = role is not None, role or member.role
        member.save(update_fields=["is_active", "role"])
        record("account.changed", by.actor, {"account": member.actor, "role": role})


def reset_link_arguments(member: User, actor: str) -> tuple[str, str]:
    """For a link that works until the password changes, or for a day."""
    with audited():
        record("account.reset_offered", actor, {"account": member.actor})
    account = urlsafe_base64_encode(str(member.pk).encode())
    return account, default_token_generator.make_token(member)


def set_notices(member: User, wanted: bool) -> None:
    User.objects.filter(pk=member.pk).update(wants_mail=wanted)


def set_password(member: User, password: str) -> None:
    member.set_password(password)
    # Whoever ran up a pause with the old password must not keep its holder out.
    member.code_failures, member.codes_paused_until = 0, None
    with audited():
        member.save(update_fields=["password", "code_failures", "codes_paused_until"])
        record("account.password_changed", member.actor)
