"""Periodic tasks.

Each has a thread of its own and never goes through the broker. So none waits behind model calls
or behind another, and a late round is never queued up.
"""

import logging
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from django.db import connection

from quoting.background.outages import DATABASE_AWAY

GRACE_SECONDS = 15  # for the work in hand, once a process is told to stop

logger = logging.getLogger(__name__)
stopping = threading.Event()  # this process is ending, and takes nothing new


class Periodic(NamedTuple):
    run: Callable[[], None]
    seconds: float  # between the end of a round and the next


def stop_on_signals() -> None:
    for number in (signal.SIGTERM, signal.SIGINT):
        # In a thread, since the interrupted code may be holding the event's own lock.
        signal.signal(number, lambda *_: threading.Thread(target=stopping.set).start())


@contextmanager
def running(tasks: Iterable[Periodic]) -> Iterator[None]:
    threads = [threading.Thread(target=_repeat, args=(task,), daemon=True) for task in tasks]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stopping.set()
        deadline = time.monotonic() + GRACE_SECONDS
        for thread in threads:
            thread.join(max(0, deadline - time.monotonic()))


def _repeat(task: Periodic) -> None:
    while not stopping.is_set():
        try:
            task.run()
        except DATABASE_AWAY as error:
            logger.warning("%s waits for the database: %s", task.run.__name__, type(error).__name__)
        except Exception:  # the next round may do better, and nothing else would start it
            logger.exception("%s failed", task.run.__name__)
        finally:
            connection.close()
        stopping.wait(task.seconds)
