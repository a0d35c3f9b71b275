"""python -m tools.drill --seed 1 --requests 1000 [--embedded]"""

import argparse
import os
import shutil
import signal
import sys
import tempfile
import time
from pathlib import Path

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"  # cut off from any real installation
django.setup()

from tools.drill import checks, deployments, report, running

parser = argparse.ArgumentParser(prog="python -m tools.drill")
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--requests", type=int, default=1000, help="from 200 to 65,000")
parser.add_argument("--embedded", action="store_true", help="SQLite and the embedded broker")
options = parser.parse_args()
if not 200 <= options.requests <= 65_000:
    parser.error("--requests is a number from 200 to 65,000")

signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that its servers end with it
folder, started = Path(tempfile.mkdtemp(prefix="chiffreur-drill-")), time.monotonic()
shape = deployments.Embedded if options.embedded else deployments.Distributed
print(f"{shape.name}; seed {options.seed}")
print(f"Logs are in {folder}, which is kept if the drill fails.", flush=True)
evidence, hits = running.drill(folder, options.seed, options.requests, options.embedded)
print(*report.lines(evidence, hits), f"{time.monotonic() - started:.0f} s", sep="\n")
if checks.failures(evidence):
    sys.exit(1)
shutil.rmtree(folder)
