"""One drill, from an empty folder to its evidence."""

import random
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from pathlib import Path

import psycopg

from tests.support.servers import wait_for
from tools.drill import evidence, plan
from tools.drill.customers import Customers
from tools.drill.deployments import TIMEOUT_SECONDS, Deployment, Distributed, Embedded
from tools.drill.faults import Faults

REQUESTS_PER_ROUND = 200  # in a round, each fault is injected once
REQUESTS_PER_FAULT = 15
REQUESTS_PER_SECOND = 8
WORK_TABLES = ("flows_run", "flows_letter", "flows_importjob")
EUROS_PER_CALL = Decimal("0.004")


def drill(
    folder: Path, seed: int, count: int, embedded: bool, skip_waits: bool = False
) -> tuple[evidence.Evidence, Counter[str]]:
    """Returns the evidence, and how often each fault hit."""
    rng, affordable = random.Random(seed), max(8, count // 20)
    requests = [plan.request(seed, number) for number in range(count)]
    with (Embedded if embedded else Distributed)(folder, requests) as deployment:
        deployment.open(budget=round(affordable * EUROS_PER_CALL, 2))
        customers = Customers(deployment, seed)
        deployment.callback(customers.shutdown, wait=False, cancel_futures=True)
        faults = Faults(deployment, customers, rng, max_outage_seconds=0 if skip_waits else 6)
        if skip_waits:
            deployment.enter_context(_skipping_the_waits(deployment))
        rounds = max(1, count // REQUESTS_PER_ROUND)
        script = faults.available() * rounds + [faults.kill_in_a_model_call] * (2 * rounds - 2)
        rng.shuffle(script)

        # Before any kill, since an import has a lease of minutes.
        wait_for(
            lambda: not deployment.count("flows_importjob WHERE state = 'working'"), TIMEOUT_SECONDS
        )
        faults.kill_in_a_model_call()  # the call that it wastes must count against the budget
        faults.spend_the_budget(burst=12, calls=affordable)
        for left, fault in zip(range(len(script), 0, -1), script, strict=True):
            _send_steadily(customers, len(customers.waiting) // left - REQUESTS_PER_FAULT)
            fault()
        _finish(deployment, customers)
        hits = faults.hits
        hits["forms turned back with their text"] = len(set(customers.refused))
        hits["forms that found no site"] = len(set(customers.unreachable))
        return evidence.gather(deployment, customers), +hits


def _send_steadily(customers: Customers, count: int) -> None:
    for _ in range(count):
        customers.send()
        time.sleep(1 / REQUESTS_PER_SECOND)


def _finish(deployment: Deployment, customers: Customers) -> None:
    """Send the remaining requests, and more if the budget has prevented a planned host error."""
    for more in (0, 20, 20):
        customers.send(len(customers.waiting) + more)
        customers.wait()
        _wait_until_idle(deployment)
        if {call.host_error for call in deployment.host.calls} >= set(plan.HOST_ERRORS):
            break


def _wait_until_idle(deployment: Deployment) -> None:
    """Wait until no work is left, or none has moved for long: the checks then say which."""
    last, since = None, time.monotonic()
    while any(left := _left_to_do(deployment)) and time.monotonic() - since < TIMEOUT_SECONDS:
        pausing = "SELECT 1 FROM flows_letter WHERE lease = '' AND due_at > {}"
        if left != last or deployment.rows(pausing, datetime.now(UTC)):
            last, since = left, time.monotonic()
        time.sleep(0.5)


def _left_to_do(deployment: Deployment) -> tuple[int, ...]:
    return (
        max(0, len(deployment.requests) - deployment.count("enquiries_enquiry")),
        *(deployment.count(f"{table} WHERE due_at IS NOT NULL") for table in WORK_TABLES),
    )


@contextmanager
def _skipping_the_waits(deployment: Deployment) -> Iterator[None]:
    done = threading.Event()

    def skip() -> None:
        while not done.wait(2):
            with suppress(psycopg.OperationalError):
                _skip_the_waits(deployment)

    thread = threading.Thread(target=skip)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def _skip_the_waits(deployment: Deployment) -> None:
    """End at once each pause, and each lease that has missed a renewal."""
    now = datetime.now(UTC)
    for table in ("flows_run", "flows_letter", "flows_mailbox"):
        waiting = "due_at > {0} AND (lease = '' OR due_at < {1})"
        query = f"UPDATE {table} SET due_at = {{0}} WHERE {waiting}"
        deployment.rows(query, now, now + timedelta(seconds=13))
