"""Time backup, restore and move: `python -m tools.bench.backup [PARTS [PHOTOS]]`."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support.installation import MANAGE, Installation
from tests.support.servers import postgresql_server
from tools.bench.parts import write_list

# Random bytes compress no better than a JPEG.
PHOTOS = """
import os
from quoting.enquiries.models import Message, Photo
for _ in range({}):
    Photo.objects.create(message=Message.objects.first(), jpeg=os.urandom(250_000))
"""


def measure(label: str, installation: Installation, *arguments: str | Path) -> None:
    started = time.monotonic()
    process = subprocess.Popen(
        [*MANAGE, *arguments], env=installation.env, stdout=subprocess.DEVNULL
    )
    _pid, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    seconds, busy = time.monotonic() - started, usage.ru_utime + usage.ru_stime
    print(
        f"{label}: {seconds:.0f} s ({busy:.0f} s of processor), {usage.ru_maxrss // 1024} MB",
        flush=True,
    )


def main(parts: int = 500_000, photos: int = 2000) -> None:
    with tempfile.TemporaryDirectory() as scratch, postgresql_server() as port:
        root = Path(scratch)
        first = Installation(root / "first").with_demo()
        first.run("quote", stdin="Ma selle est cassée")
        first.run("catalogue", "import", write_list(root / "list.csv", parts), "--supplier", "pei")
        first.python(PHOTOS.format(photos))
        measure("Backup, SQLite", first, "backup", root / "a.zip")
        print(f"{parts} parts, {photos} photos: {(root / 'a.zip').stat().st_size // 10**6} MB")
        measure("Restore, SQLite", Installation(root / "second"), "restore", root / "a.zip")
        third = Installation(root / "third", port)
        measure("Restore, PostgreSQL", third, "restore", root / "a.zip")
        measure("Backup, PostgreSQL", third, "backup", root / "b.zip")
        measure("Move", first, "move-database", Installation(root, port).env["DATABASE_URL"])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
