"""The drill's verdict. Each check yields what is wrong."""

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal

from quoting.enquiries.reasons import Reason
from tools.drill.deployments import MAX_TOKENS
from tools.drill.evidence import Evidence

WITH_STAFF, ANSWERED = ("review", "handed_over"), ("quoted", "asked")


def no_request_lost(evidence: Evidence) -> Iterator[str]:
    known = {enquiry.email for enquiry in evidence.enquiries}
    yield from (f"{each.email} is unknown" for each in evidence.requests if each.email not in known)
    for enquiry in evidence.enquiries:
        if not (enquiry.state in ANSWERED or (enquiry.state in WITH_STAFF and enquiry.causes)):
            yield f"{enquiry.email} is left {enquiry.state}, with no answer and no cause"
    yield from (f"request {number} got a bare {status}" for number, status in evidence.bad_pages)


def nothing_duplicated(evidence: Evidence) -> Iterator[str]:
    """No request, quote, mail or number comes twice. Each customer writes once."""
    for what, values in {
        "requests from": [each.email for each in evidence.enquiries],
        "quotes for": [each.email for each in evidence.quotes],
        "mails to": [each.to for each in evidence.mails],
        "mails with the id": [each.message_id for each in evidence.mails],
        "mails with": [each.number for each in evidence.mails if each.number],
    }.items():
        yield from (f"{n} {what} {value}" for value, n in Counter(values).items() if n > 1)
    numbers = [quote.sequence for quote in evidence.quotes]
    for before, number in zip([0, *numbers], numbers, strict=False):
        if number not in (before + 1, 1) or number == before:  # a new year starts again
            yield f"quote number {number} follows {before}"


def no_mail_silently_lost(evidence: Evidence) -> Iterator[str]:
    arrived = {mail.message_id for mail in evidence.mails}
    doubted = {each.email for each in evidence.enquiries if Reason.MAIL_UNCERTAIN in each.causes}
    for letter in evidence.letters:
        is_sent = letter.delivery == "sent" and letter.message_id in arrived
        if not (is_sent or (letter.delivery == "uncertain" and letter.to in doubted)):
            yield f"the letter to {letter.to} is {letter.delivery}, and staff were not told"
    served = {mail.to for mail in evidence.mails}
    for enquiry in evidence.enquiries:
        if enquiry.state in ANSWERED and enquiry.email not in served:
            yield f"{enquiry.email} is {enquiry.state}, and got no mail"


def no_budget_exceeded(evidence: Evidence) -> Iterator[str]:
    tokens: Counter[int] = Counter()
    spent, days = Decimal(0), len({call.day for call in evidence.calls})
    for call in evidence.calls:
        spent += call.cost
        tokens[call.request] += call.tokens
        if spent > call.budget * days:
            yield f"the host had billed {spent} € under a budget of {call.budget} €"
    for request, used in tokens.items():
        if used > MAX_TOKENS:
            yield f"request {request} was billed {used} tokens"


def no_wrong_price(evidence: Evidence) -> Iterator[str]:
    right = {request.email: request.job.total for request in evidence.requests}
    stored = [(quote.email, quote.total) for quote in evidence.quotes]
    for email, total in [*stored, *((m.to, m.total) for m in evidence.mails if m.number)]:
        if total != right[email]:
            yield f"{email} was quoted {total}, instead of {right[email] or 'nothing'}"


def audit_chain_intact(evidence: Evidence) -> Iterator[str]:
    if evidence.audit.returncode:
        yield evidence.audit.stderr


def processes_sound(evidence: Evidence) -> Iterator[str]:
    """Each process ran and ended cleanly. The drill restarts only those that it killed."""
    yield from (f"{name} ended with {code}" for name, code in evidence.statuses.items() if code)
    yield from (f"no {name} was seen" for name in {"worker", "scheduler"} - set(evidence.seen))
    yield from (f"a worker wrote {path}" for path in evidence.worker_files)
    yield from (f"a mail links to {m.site}" for m in evidence.mails if m.site != evidence.site)
    yield from (f"the host refused a call: {each}" for each in evidence.violations)
    yield from (f"the import is {state}" for state in evidence.imports if state != "preview")
    if evidence.calls_without_memory:
        yield f"{evidence.calls_without_memory} calls were made without the memory"


def quotes_sent_and_budget_reached(evidence: Evidence) -> Iterator[str]:
    """The drill tested something: leaving every request to staff would pass the other checks."""
    if not any(mail.number for mail in evidence.mails):
        yield "no quote went out"
    is_one_day = len({call.day for call in evidence.calls}) == 1
    if is_one_day and not any(Reason.DAILY_BUDGET in each.causes for each in evidence.enquiries):
        yield "the budget never bound"


CHECKS = [
    no_request_lost,
    nothing_duplicated,
    no_mail_silently_lost,
    no_budget_exceeded,
    no_wrong_price,
    audit_chain_intact,
    processes_sound,
    quotes_sent_and_budget_reached,
]


def failures(evidence: Evidence) -> dict[str, list[str]]:
    return {check.__name__: found for check in CHECKS if (found := list(check(evidence)))}
