"""One person at a time answers a request, and only as they saw it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from quoting.audit.log import audited, record
from quoting.catalogue.catalogue import Catalogue
from quoting.catalogue.store import is_still_in_force
from quoting.enquiries import states
from quoting.enquiries.models import Enquiry, State
from quoting.enquiries.reasons import Reason, raised
from quoting.runs import routing
from quoting.workshop import versions
from quoting.workshop.errors import Refused
from quoting.workshop.models import User
from quoting.workshop.versions import Version

CLAIM_DURATION = timedelta(minutes=30)  # so that a forgotten claim blocks nobody for long


@contextmanager
def acting(enquiry: Enquiry, user: User, even_if_erased: bool = False) -> Iterator[None]:
    """The transaction of a decision. Refuses if the enquiry changed or a colleague holds it."""
    seen = enquiry.changes
    with audited():
        enquiry.refresh_from_db()
        if not even_if_erased:
            states.refuse_if_erased(enquiry)
        _refuse_if_held(enquiry, user)
        if enquiry.changes != seen:
            raise states.changed_meanwhile()
        yield


@contextmanager
def acting_on_prices(
    enquiry: Enquiry, user: User, catalogue: Catalogue, version: Version
) -> Iterator[None]:
    """As `acting`, and refuses if the lists or rules that gave the prices have since changed."""
    with acting(enquiry, user):
        if not is_still_in_force(catalogue, version):
            raise states.changed_meanwhile()
        yield


def claim(enquiry: Enquiry, user: User, from_colleague: bool = False) -> None:
    with audited():
        enquiry.refresh_from_db()
        states.refuse_if_erased(enquiry)
        if not from_colleague:
            _refuse_if_held(enquiry, user)
        if enquiry.holder != user:
            log("enquiry.claimed", enquiry, user)
        take_over(enquiry, user)
        enquiry.save()


def release(enquiry: Enquiry, user: User) -> None:
    with audited():
        mine = Enquiry.objects.filter(pk=enquiry.pk, claimed_by=user)
        if mine.update(claimed_by=None, claimed_until=None):
            log("enquiry.released", enquiry, user)


def take_over(enquiry: Enquiry, user: User) -> None:
    """Claim the enquiry and stop the agent, even mid-run. The caller saves the enquiry."""
    enquiry.taken_over = True
    enquiry.claimed_by, enquiry.claimed_until = user, timezone.now() + CLAIM_DURATION
    if enquiry.state == State.WORKING:
        routing.to_staff(enquiry, raised(Reason.TAKEN_OVER))


def log(
    kind: str,
    enquiry: Enquiry,
    user: User,
    *,
    text: str = "",
    personal: Mapping[str, object] | None = None,
    **facts: Any,
) -> None:
    record(
        kind,
        user.actor,
        facts,
        personal={"text": text} if text else personal,
        enquiry_id=enquiry.pk,
        config_version=versions.current().number,
    )


def _refuse_if_held(enquiry: Enquiry, user: User) -> None:
    if (holder := enquiry.holder) and holder != user:
        message = _("%s is handling this request. Take it from them first, if you must.")
        raise Refused(message % holder.name)
