"""Taking a backup while the site runs."""

import tempfile
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from django.conf import settings
from django.db import DatabaseError
from django.utils import timezone
from django.utils.translation import gettext as _

from quoting.audit import checkpoint
from quoting.audit.log import OPERATOR, audited, record
from quoting.memory import copying
from quoting.operations.backup import archive, databases, disk, schema, tables
from quoting.operations.backup.archive import Manifest
from quoting.operations.backup.last_backup import MADE
from quoting.workshop.errors import Refused

_PIECE_BYTES = 1 << 20


class Made(NamedTuple):
    path: Path
    warnings: list[str]


def back_up(name: str) -> Made:
    """Write and check a backup. A folder, or a name that ends with a slash, gets a dated file."""
    path, is_folder = Path(name), name.endswith("/") or Path(name).is_dir()
    if is_folder:
        path /= f"chiffreur-{timezone.now():%Y%m%d-%H%M%S}.zip"
    if not databases.own_tables():  # else a schedule with the wrong settings would seem to work
        message = _("There is nothing to back up in %s. Check CHIFFREUR_DATA and DATABASE_URL.")
        raise Refused(message % settings.DATA_FOLDER)
    try:
        if is_folder:
            path.parent.mkdir(mode=0o700, exist_ok=True)
        with disk.new_file(path) as draft:
            warnings = write(draft)
            with archive.checked(Path(draft.name)) as backup:
                rows = backup.manifest.rows
    except FileExistsError:
        raise Refused(_("%s exists already. Give another name, or a folder.") % path) from None
    except OSError as error:
        message = _("The backup could not be written to %(path)s: %(cause)s.")
        raise Refused(message % {"path": path, "cause": error.strerror or error}) from error
    except DatabaseError as error:
        raise Refused(
            _("The database cannot be read, so there is no backup: %s") % error
        ) from error
    if checkpoint.problems():  # as when SQLite is backed up after a move to PostgreSQL
        warnings.append(
            _(
                "Warning: this database is not the one that the audit checkpoint follows. "
                "Check DATABASE_URL, then run “chiffreur audit verify”."
            )
        )
    with audited():
        record(MADE, OPERATOR, {"bytes": path.stat().st_size, "rows": rows})
    return Made(path, warnings)


def write(stream: IO[bytes], with_memory: bool = True) -> list[str]:
    """Write the archive. Returns what the operator should know was left out."""
    warnings: list[str] = []
    with archive.writing(stream) as writer, ExitStack() as stack:
        writer.add(archive.KEY, [settings.SECRET_KEY.encode()])
        # Before the snapshot, so that it never speaks of an entry that the backup lacks.
        with suppress(FileNotFoundError):
            writer.add(archive.CHECKPOINT, [checkpoint.path().read_bytes()])
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="chiffreur-")))
        # The memory cannot be written meanwhile, so only a local copy is made here.
        with copying.write_locked():
            stack.enter_context(databases.snapshot())
            made_at = timezone.now()
            if with_memory:
                warnings = copying.copy_to(scratch / archive.MEMORY)
        folders = _add_folder(writer, scratch)
        migrations = schema.applied()
        saved = tables.save(writer, schema.models_after(migrations))
        manifest = Manifest(
            product="chiffreur",
            format=archive.FORMAT,
            made_at=made_at,
            migrations=migrations,
            tables=saved,
            folders=folders,
            sha256=writer.sha256,
        )
        writer.finish(manifest)
    stream.flush()
    return warnings


def _add_folder(writer: archive.Writer, root: Path) -> list[str]:
    """Add its files. Returns the folders, since git needs some that are empty."""
    folders = []
    for path in sorted(root.rglob("*")):
        name = path.relative_to(root).as_posix()
        if path.is_dir():
            folders.append(name)
            continue
        with path.open("rb") as file:
            writer.add(name, iter(partial(file.read, _PIECE_BYTES), b""))
    return folders
