"""The processes behind `serve`: the site and the scheduler here, and a worker kept alive beside."""

import logging
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

from celery import beat, current_app
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from waitress.server import create_server

GRACE_SECONDS = 10

logger = logging.getLogger(__name__)


def listen(host: str, port: int) -> Callable[[], None]:
    """Bind now, so that a port in use stops us before anything else has started."""
    proxy: dict[str, Any] = {}
    if settings.TRUSTED_PROXY:
        proxy = {
            "trusted_proxy": settings.TRUSTED_PROXY,
            "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto",
        }
    server = create_server(
        get_wsgi_application(),
        host=host,
        port=port,
        threads=6,
        url_scheme=urlsplit(settings.SITE_URL).scheme or "http",
        max_request_body_size=settings.MAX_REQUEST_BYTES,
        **proxy,
    )
    return server.run


@contextmanager
def background() -> Iterator[None]:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    stopping = threading.Event()
    keeper = threading.Thread(target=_keep_worker, args=(stopping,))
    keeper.start()
    # In memory: the schedule has no state worth a file that a crash could corrupt.
    scheduler = beat.Service(current_app, scheduler_cls=beat.Scheduler)
    threading.Thread(target=scheduler.start, daemon=True).start()
    try:
        yield
    finally:
        stopping.set()
        keeper.join()


def _keep_worker(stopping: threading.Event) -> None:
    command = [
        *(sys.executable, "-m", "celery", "--quiet", "--app=quoting.config", "worker"),
        *("--pool=threads", f"--concurrency={settings.WORKER_THREADS}", "--loglevel=WARNING"),
        *("--without-gossip", "--without-mingle", "--without-heartbeat"),
    ]
    while not stopping.is_set():
        # The same import path, for a checkout that is run without being installed.
        worker = subprocess.Popen(
            command, env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        )
        while not stopping.wait(1) and worker.poll() is None:
            pass
        if not stopping.is_set():
            logger.warning("The worker ended with status %s; starting another", worker.returncode)
            continue
        worker.terminate()
        try:
            worker.wait(GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            worker.kill()  # its runs are taken up again when their leases end
