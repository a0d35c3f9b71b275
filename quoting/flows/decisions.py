"""What staff decide. Each names what the person saw, so that a stale page decides nothing."""

from enum import Enum, auto

from django.utils.translation import gettext as _

from quoting.agent.findings import codes, finding, refusals, restored, stored
from quoting.audit.log import audited, record
from quoting.catalogue.store import is_still_in_force, open_catalogue
from quoting.enquiries import states
from quoting.enquiries.models import Channel, Enquiry, State
from quoting.flows import leases
from quoting.quotes import revisions
from quoting.quotes.models import Status
from quoting.quotes.repricing import Unpriceable, reads_the_same, reprice
from quoting.workshop import versions
from quoting.workshop.errors import Refused
from quoting.workshop.models import User


class Release(Enum):
    SENT = auto()
    REPRICED = auto()  # a new draft waits to be read
    UNPRICEABLE = auto()


def release_quote(enquiry: Enquiry, revision: int, user: User) -> Release:
    """Send a draft, unless today's prices and rules would make it say something else."""
    if enquiry.channel == Channel.TRIAL:
        raise Refused(_("This is a trial: nothing is sent."))
    drafts = enquiry.quotes.filter(revision=revision, status=Status.DRAFT)
    if (quote := drafts.first()) is None:
        raise states.changed_meanwhile()
    version = versions.current()
    catalogue = open_catalogue(version.config)
    today = reprice(quote, catalogue)  # before the lock, since it may ask a live supplier
    with audited():
        enquiry.refresh_from_db()
        if not (drafts.exists() and is_still_in_force(catalogue, version)):
            raise states.changed_meanwhile()
        if isinstance(today, Unpriceable):
            lost = [*refusals(today.parts), *(finding("job_gone", job=job) for job in today.jobs)]
            enquiry.findings = stored([*lost, *restored(enquiry.findings)])
            _drop_drafts(enquiry)
            states.move(enquiry, State.HANDED_OVER)
            _record("draft.withdrawn", enquiry, user, revision=revision, reasons=codes(lost))
            return Release.UNPRICEABLE
        if not reads_the_same(quote, today, catalogue):
            revisions.draft(enquiry, today, version, user.actor, quote.model)
            return Release.REPRICED
        doubts = codes(restored(enquiry.findings))
        _record("draft.approved", enquiry, user, revision=revision, despite=doubts)
        revisions.issue(quote, version, user.actor)
        states.move(enquiry, State.QUOTED)
        return Release.SENT


def release_question(enquiry: Enquiry, message_id: int, user: User) -> None:
    with audited():
        enquiry.refresh_from_db()
        if not enquiry.messages.filter(pk=message_id, held=True).update(held=False):
            raise states.changed_meanwhile()
        states.move(enquiry, State.ASKED)
        _record("question.approved", enquiry, user)


def set_aside(enquiry: Enquiry, reason: str, user: User) -> None:
    with audited():
        enquiry.refresh_from_db()
        enquiry.closing_note = reason
        states.move(enquiry, State.SET_ASIDE)
        _reject_drafts(enquiry, user)
        record("enquiry.set_aside", user.actor, personal={"reason": reason}, enquiry_id=enquiry.pk)


def hand_back(enquiry: Enquiry, user: User) -> None:
    """Run the agent afresh, for instance once a price list or a rule has been put right."""
    with audited():
        enquiry.refresh_from_db()
        if enquiry.quotes.filter(status=Status.ISSUED).exists():
            raise Refused(_("The customer already has a quote for this request."))
        if enquiry.state not in states.WAITING_FOR_STAFF:
            raise states.changed_meanwhile()
        _reject_drafts(enquiry, user)
        states.move(enquiry, State.WORKING)
        run = leases.enqueue(enquiry, versions.current().config.stop)
        _record("enquiry.handed_back", enquiry, user, run=run.pk, limits=run.limits)


def note_acceptance(enquiry: Enquiry, user: User) -> None:
    """The customer said yes, by phone or at the counter."""
    with audited():
        today = versions.current().config.today()
        quote = enquiry.quotes.filter(status=Status.ISSUED, accepted_on=None).last()
        if quote is None:
            raise states.changed_meanwhile()
        if quote.valid_until and quote.valid_until < today:
            raise Refused(_("This quote has expired."))
        quote.accepted_on = today
        quote.save(update_fields=["accepted_on"])
        _record("quote.accepted", enquiry, user, number=quote.number)


def _reject_drafts(enquiry: Enquiry, user: User) -> None:
    if enquiry.channel != Channel.TRIAL and enquiry.quotes.filter(status=Status.DRAFT).exists():
        _record("draft.rejected", enquiry, user)
    _drop_drafts(enquiry)


def _drop_drafts(enquiry: Enquiry) -> None:
    revisions.withdraw_drafts(enquiry)
    enquiry.messages.filter(held=True).delete()


def _record(kind: str, enquiry: Enquiry, user: User, **facts: object) -> None:
    version = versions.current().number
    record(kind, user.actor, facts, enquiry_id=enquiry.pk, config_version=version)
