"""`python -m tools.releases make` keeps this release's data folder and backup for later tests."""

import argparse
import getpass
import json
import os
import socket
import sys
import tarfile
import tempfile
import tomllib
import zipfile
from pathlib import Path

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from django.db import connection
from django.utils import timezone

from tests.support.sites import command, contents, files_in, opened
from tools.releases import workshop

ROOT = Path(__file__).parents[2]


def make(target: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder, backup = Path(scratch, "data"), Path(scratch, "backup.zip")
        with opened(folder):
            manifest = workshop.populate()
            # Unseen so far by the memory's writer.
            with (folder / "brain/MEMORY.md").open("a", encoding="utf-8") as file:
                file.write("\nFermé le lundi.\n")
            manifest |= {"hand_edit": "Fermé le lundi.", "made_at": timezone.now().isoformat()}
            manifest["tables"] = contents()
            manifest["memory"] = {
                n: d for n, d in files_in(folder / "brain").items() if n.endswith(".md")
            }
            command("backup", backup)
            connection.cursor().execute("VACUUM")
        _refuse_machine_details(folder, backup, scratch)
        target.mkdir(parents=True, exist_ok=True)
        with tarfile.open(target / "data.tar.xz", "w:xz") as archive:
            archive.add(folder, "data", filter=_anonymous)
        (target / "backup.zip").write_bytes(backup.read_bytes())
    text = json.dumps(manifest, indent=1, ensure_ascii=False)
    (target / "manifest.json").write_text(f"{text}\n", encoding="utf-8")
    print("Empty tables:", ", ".join(n for n, t in manifest["tables"].items() if not t["rows"]))
    print(f"{target}: {sum(path.stat().st_size for path in target.iterdir()) // 1000} kB")


def _anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


def _refuse_machine_details(folder: Path, backup: Path, scratch: str) -> None:
    traces = [scratch, str(ROOT), sys.prefix, f"{getpass.getuser()}@{socket.gethostname()}"]
    with zipfile.ZipFile(backup) as archive:
        pieces = [archive.read(name) for name in archive.namelist()]
    pieces += [path.read_bytes() for path in folder.rglob("*") if path.is_file()]
    if found := [each for each in traces if any(each.encode() in piece for piece in pieces)]:
        sys.exit(f"The data speaks of this machine: {found}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["make"])
    parser.add_argument("--again", action="store_true", help="for a version not yet released")
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    again, kept = parser.parse_args().again, ROOT / "tests/releases/kept" / version
    if kept.exists() and not again:
        sys.exit(f"{kept} exists. What a release has left is never made again.")
    make(kept)
