"""A quote past its last day: closing its request, and the fresh price that can be asked for."""

from collections.abc import Iterable

from quoting.answering import estimates, sending
from quoting.answering.models import SpotCheck
from quoting.audit.log import AGENT, CUSTOMER, audited, record
from quoting.catalogue.store import is_still_in_force, open_catalogue
from quoting.enquiries import states
from quoting.enquiries.models import Enquiry, State
from quoting.enquiries.reasons import Reason, raised, restored
from quoting.quotes import revisions
from quoting.quotes.estimate import Estimate, PricedLine, Unpriceable
from quoting.quotes.models import Line, Quote, Status
from quoting.runs import routing
from quoting.workshop import versions
from quoting.workshop.configuration import Configuration


def close_expired(config: Configuration) -> None:
    """Out of the lists of work in hand. The customer can still ask for a fresh price."""
    expired = Enquiry.objects.filter(
        state=State.QUOTED, quotes__status=Status.ISSUED, quotes__valid_until__lt=config.today()
    )
    for number in expired.values_list("pk", flat=True):
        with audited():
            for enquiry in expired.filter(pk=number):
                routing.to_rest(enquiry)


def renew(enquiry: Enquiry, revision: int, actor: str = CUSTOMER) -> None:
    """The same choices at today's prices. What staff supplied for the old price is not reused."""
    version = versions.current()
    if not _can_be_renewed(enquiry, revision, version.config):
        return
    quote, catalogue = enquiry.quotes.get(revision=revision), open_catalogue(version.config)
    today = estimates.today(quote, catalogue)
    with audited():
        enquiry.refresh_from_db()
        if not _can_be_renewed(enquiry, revision, version.config):
            return
        enquiry.supplied = {}
        record("quote.renewal_asked", actor, {"number": quote.number}, enquiry_id=enquiry.pk)
        if isinstance(today, Unpriceable):
            routing.to_staff(enquiry, raised(Reason.FRESH_PRICE), *today.reasons())
            return
        fresh = revisions.redraft(quote, today, version, AGENT)
        if is_still_in_force(catalogue, version) and _goes_alone(quote, enquiry, today, version):
            sending.send_quote(enquiry, fresh, version, AGENT)
        else:
            routing.to_staff(enquiry, raised(Reason.FRESH_PRICE))


def _can_be_renewed(enquiry: Enquiry, revision: int, config: Configuration) -> bool:
    quote = revisions.current(enquiry)
    return bool(
        quote
        and quote.revision == revision
        and quote.has_expired(config.today())
        and not hasattr(quote, "order")
        and not revisions.pending(enquiry)
        and not is_renewing(enquiry)
        and not enquiry.erased_at
    )


def is_renewing(enquiry: Enquiry) -> bool:
    asked = raised(Reason.FRESH_PRICE) in restored(enquiry.findings)
    return asked and enquiry.state in states.WAITING_FOR_STAFF


def _goes_alone(old: Quote, enquiry: Enquiry, today: Estimate, version: versions.Version) -> bool:
    """Only what went out alone the first time, and would still."""
    rules = version.config.sending
    return (
        old.issued_by == AGENT
        and rules.mode == "auto"
        and not (rules.paused or enquiry.taken_over)
        and enquiry.state in (State.QUOTED, State.DECLINED)
        and today.totals.gross <= rules.ceiling
        and _things(today.lines) == _things(old.all_lines)
        and not SpotCheck.objects.filter(quote__enquiry=enquiry, is_right=False).exists()
    )


def _things(lines: Iterable[Line | PricedLine]) -> list[tuple[str, bool]]:
    """A supplier can give an old reference to another part, which nothing has verified."""
    return sorted((line.label, line.used) for line in lines)
