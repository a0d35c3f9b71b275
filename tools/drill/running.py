"""One drill, from an empty folder to its evidence."""

import random
import threading
import time
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import psycopg

from tests.support.servers import wait_for
from tools.drill import evidence, plan
from tools.drill.customers import Customers
from tools.drill.faults import Faults
from tools.drill.stages import PATIENCE, Embedded, Spread

REQUESTS_PER_ROUND = 200  # in a round, each fault strikes once
KEPT_FOR_A_FAULT = 15  # requests
PER_SECOND = 8
WORK = ("flows_run", "flows_letter", "flows_importjob")
EUROS_PER_CALL = Decimal("0.004")


def drill(folder, seed, count, embedded, hurried=False):
    """Returns the evidence, and how often each fault hit."""
    chance, affordable = random.Random(seed), max(8, count // 20)
    requests = [plan.request(seed, number) for number in range(count)]
    with (Embedded if embedded else Spread)(folder, requests) as stage:
        stage.open(budget=round(affordable * EUROS_PER_CALL, 2))
        customers = Customers(stage, seed)
        stage.callback(customers.shutdown, wait=False, cancel_futures=True)
        faults = Faults(stage, customers, chance, longest_outage=0 if hurried else 6)
        if hurried:
            stage.enter_context(_skipping_the_waits(stage))
        rounds = max(1, count // REQUESTS_PER_ROUND)
        script = faults.repertoire() * rounds + [faults.kill_in_a_model_call] * (2 * rounds - 2)
        chance.shuffle(script)

        # Before any kill, since an import has a lease of minutes.
        wait_for(lambda: not stage.count("flows_importjob WHERE state = 'working'"), PATIENCE)
        faults.kill_in_a_model_call()  # the call that it wastes must count against the budget
        faults.spend_the_budget(burst=12, calls=affordable)
        for left, fault in zip(range(len(script), 0, -1), script, strict=True):
            _write_calmly(customers, len(customers.waiting) // left - KEPT_FOR_A_FAULT)
            fault()
        _finish(stage, customers)
        hits = faults.hits
        hits["forms turned back with their text"] = len(set(customers.turned_back))
        hits["forms that found no site"] = len(set(customers.unreachable))
        return evidence.gather(stage, customers), +hits


def _write_calmly(customers, count):
    for _ in range(count):
        customers.send()
        time.sleep(1 / PER_SECOND)


def _finish(stage, customers):
    """A short drill may have lost a planned mishap to the budget, and then goes on a little."""
    for more in (0, 20, 20):
        customers.send(len(customers.waiting) + more)
        customers.wait()
        _settle(stage)
        if {call.mishap for call in stage.host.calls} >= set(plan.MISHAPS):
            break


def _settle(stage):
    """Until nothing is left to do, or nothing has moved for long: the checks then say what."""
    last, since = None, time.monotonic()
    while any(left := _left_to_do(stage)) and time.monotonic() - since < PATIENCE:
        pausing = "SELECT 1 FROM flows_letter WHERE lease = '' AND due_at > {}"
        if left != last or stage.rows(pausing, datetime.now(UTC)):
            last, since = left, time.monotonic()
        time.sleep(0.5)


def _left_to_do(stage):
    return (
        max(0, len(stage.requests) - stage.count("enquiries_enquiry")),
        *(stage.count(f"{table} WHERE due_at IS NOT NULL") for table in WORK),
    )


@contextmanager
def _skipping_the_waits(stage):
    done = threading.Event()

    def skip():
        while not done.wait(2):
            with suppress(psycopg.OperationalError):
                _skip_the_waits(stage)

    thread = threading.Thread(target=skip)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def _skip_the_waits(stage):
    """End at once each pause, and each lease that has missed a renewal."""
    now = datetime.now(UTC)
    for table in ("flows_run", "flows_letter", "flows_mailbox"):
        waiting = "due_at > {0} AND (lease = '' OR due_at < {1})"
        query = f"UPDATE {table} SET due_at = {{0}} WHERE {waiting}"
        stage.rows(query, now, now + timedelta(seconds=13))
