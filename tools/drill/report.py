"""The drill's figures."""

from collections import Counter
from collections.abc import Iterator, Mapping

from tools.drill import checks, plan
from tools.drill.evidence import Evidence


def lines(evidence: Evidence, hits: Counter[str]) -> Iterator[str]:
    requests, calls = evidence.requests, evidence.calls
    host_errors = Counter(call.host_error for call in calls)
    budget = min(call.budget for call in calls)
    under_it = sum(call.cost for call in calls if call.budget == budget)
    with_staff = [each for each in evidence.enquiries if each.state in checks.WITH_STAFF]
    failures = checks.failures(evidence)
    sections: dict[str, Mapping[str, object]] = {
        "Requests": {
            "by form": sum(not each.by_mail for each in requests),
            "by mail": sum(each.by_mail for each in requests),
            "sent twice": sum(each.is_sent_twice for each in requests),
        },
        "Faults that hit": {
            **hits,
            **{f"model calls answered with {name}": host_errors[name] for name in plan.HOST_ERRORS},
        },
        "Model host": {
            **{f"calls from {name}": n for name, n in Counter(c.worker for c in calls).items()},
            f"billed under the first budget of {budget} €": f"{under_it:.4f} €",
        },
        "Where the requests ended": Counter(each.state for each in evidence.enquiries),
        "With staff, by first cause": Counter(
            next(iter(each.causes), "none") for each in with_staff
        ),
        "Mail": {
            **Counter(f"letters {each.delivery}" for each in evidence.letters),
            "mails at the listener": len(evidence.mails),
            "with a quote": sum(bool(each.number) for each in evidence.mails),
        },
        "Checks": {
            check.__name__.replace("_", " "): _verdict(failures.get(check.__name__))
            for check in checks.CHECKS
        },
    }
    for title, figures in sections.items():
        yield f"\n{title}"
        yield from (f"  {name:<52}{figure}" for name, figure in figures.items())
    yield f"\n{evidence.audit.stdout.strip()}"


def _verdict(found: list[str] | None) -> str:
    return f"FAILED {len(found)} times: {'; '.join(found[:3])}" if found else "ok"
