"""Work that cannot be lost: a run is a row, held on a lease, and a sweeper wakes what stalls."""

import logging
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial

from celery import current_app
from django.db import DatabaseError, connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from quoting.audit.log import audited
from quoting.enquiries.models import Enquiry
from quoting.flows.models import Run
from quoting.workshop.sections import Limits

LEASE = timedelta(seconds=20)
RENEW_EVERY = 5.0  # seconds
SWEEP_BATCH = 200

logger = logging.getLogger(__name__)


class LeaseLost(Exception):
    """Another worker, or a person, has taken the run."""


def enqueue(enquiry: Enquiry, limits: Limits, wake_worker: bool = True) -> Run:
    """Call it in the transaction that stores the message. The limits are fixed from here on."""
    run = Run.objects.create(
        enquiry=enquiry, limits=limits.model_dump(mode="json"), due_at=timezone.now() + LEASE
    )
    if wake_worker:
        transaction.on_commit(partial(wake, run.pk))
    return run


def wake(row: int, task: str = "answer") -> None:
    try:
        current_app.send_task(task, args=[row], ignore_result=True)
    except Exception as error:  # each transport has its own, and the row is safe whichever it is
        logger.warning("%s %s waits for the sweeper: %s", task, row, type(error).__name__)


def claim(run_id: int) -> Run | None:
    """None if the run has ended or is in another worker's hands."""
    with audited():
        run = Run.objects.select_related("enquiry__customer").filter(pk=run_id).first()
        if not run or not run.due_at or (run.lease and run.due_at > timezone.now()):
            return None
        run.lease, run.due_at = secrets.token_hex(16), timezone.now() + LEASE
        run.attempts += 1
        run.save(update_fields=["lease", "due_at", "attempts"])
        return run


def write(run: Run, **changes: object) -> None:
    """Update a run that is still ours. Everything that a worker stores goes through this."""
    if not _ours(run).update(**changes):
        raise LeaseLost


def cancel(enquiry: Enquiry) -> None:
    enquiry.runs.filter(due_at__isnull=False).update(due_at=None, lease="")


def sweep() -> None:
    """Wake a worker for each run whose message was lost or whose worker died."""
    with audited():
        now = timezone.now()
        overdue = Run.objects.filter(due_at__lte=now).order_by("due_at")[:SWEEP_BATCH]
        run_ids = list(overdue.values_list("pk", flat=True))
        Run.objects.filter(pk__in=run_ids).update(lease="", due_at=now + LEASE)
    for run_id in run_ids:
        wake(run_id)


@contextmanager
def kept_alive(run: Run) -> Iterator[None]:
    """Renew the lease during slow calls, but not for a run that hangs past its own deadline."""
    done = threading.Event()
    started = time.monotonic() - run.seconds

    def renew() -> None:
        try:
            while not done.wait(RENEW_EVERY):
                if (seconds := time.monotonic() - started) > run.limits["max_seconds"]:
                    return
                _ours(run).update(due_at=timezone.now() + LEASE, seconds=seconds)
        except DatabaseError:
            logger.warning("The lease of run %s could not be renewed", run.pk)
        finally:
            connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        done.set()


def _ours(run: Run) -> QuerySet[Run]:
    return Run.objects.filter(pk=run.pk, lease=run.lease, due_at__isnull=False)
