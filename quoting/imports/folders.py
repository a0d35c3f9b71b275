"""Watched folders: a supplier's newest file is imported once it has stopped changing."""

import hashlib
from datetime import datetime, timedelta, tzinfo
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from quoting.audit.log import SYSTEM, audited
from quoting.imports import import_jobs
from quoting.imports.models import ImportJob, ImportState, WatchedFolder
from quoting.tables.reading import MAX_MEGABYTES
from quoting.workshop import versions
from quoting.workshop.errors import Refused
from quoting.workshop.files import read_bytes

SUFFIXES = {".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods"}
MIN_FILE_AGE = timedelta(seconds=10)
RECONCILE_EVERY = timedelta(hours=6)


def folder_of(supplier: str) -> Path:
    """The supplier's watched folder. It is fixed, or a page could read any file on the server."""
    return Path(settings.DATA_FOLDER, "inbox", supplier.replace(".", "_"))


def watch() -> None:
    if not (version := versions.latest()):
        return
    for supplier in version.config.supplier:
        if supplier.source and supplier.source.kind == "folder":
            _check_folder(supplier.key, version.config.time_zone)


def _check_folder(supplier: str, time_zone: tzinfo) -> None:
    folder, now = folder_of(supplier), timezone.now()
    folder.mkdir(parents=True, exist_ok=True)
    files = [
        (path.stat(), path)
        for path in folder.iterdir()
        # A spreadsheet's lock file and a transfer's temporary one start like this.
        if path.suffix.lower() in SUFFIXES and path.name[0] not in ".~" and path.is_file()
    ]
    if not files:
        return
    # By arrival, since a copy can keep the time at which its original was written.
    status, path = max(files, key=lambda file: file[0].st_ctime_ns)
    name = path.name.encode(errors="replace").decode()
    mark = f"{name}:{status.st_size}:{status.st_mtime_ns}"
    watched = WatchedFolder.objects.get_or_create(supplier=supplier)[0]
    rows = WatchedFolder.objects.filter(supplier=supplier)
    if mark != watched.seen or 0 <= now.timestamp() - status.st_mtime < MIN_FILE_AGE.seconds:
        rows.update(seen=mark)
        return
    # Reading it again now and then finds a file that was replaced under the same size and time.
    if mark == watched.read and watched.read_at and now - watched.read_at < RECONCILE_EVERY:
        return

    written_on = datetime.fromtimestamp(status.st_mtime, time_zone).date()
    try:
        content, problem = read_bytes(path, MAX_MEGABYTES), ""
    except Refused as error:
        content, problem = b"", str(error)
    digest = hashlib.sha256(content or mark.encode()).hexdigest()
    with audited():
        is_new = rows.exclude(digest=digest).exists()
        rows.update(read=mark, read_at=now, digest=digest)
        if is_new and problem:
            failure = {"state": ImportState.FAILED, "report": {"problem": problem}}
            ImportJob.objects.create(supplier=supplier, action="watch", name=name, **failure)
        elif is_new:
            import_jobs.start(supplier, "watch", SYSTEM, name, content, written_on=written_on)
