"""Measure the shortlist, the verifier and the built-in reader on the model-labelled cases."""

import argparse
import os
import tempfile
from pathlib import Path

import django


def arguments():
    parser = argparse.ArgumentParser(prog="python -m tests.understanding", description=__doc__)
    parser.add_argument("--parts", type=int, default=30_000, help="look-alikes per workshop")
    parser.add_argument("--unseen", action="store_true", help="also measure the unseen third")
    parser.add_argument("--failures", action="store_true", help="list the failed tuning cases")
    return parser.parse_args()


def measure(splits, parts):
    # Django is set up before the models are imported.
    from django.core.management import call_command

    from tests.understanding.figures import Figures
    from tests.understanding.trades import TRADES, install

    call_command("migrate", verbosity=0)
    figures = {split: Figures() for split in splits}
    for trade in TRADES:
        with tempfile.TemporaryDirectory() as folder:
            shop = install(trade, parts, Path(folder))
        for split in splits:
            figures[split].add(trade.cases(split), shop)
    return figures


def main():
    given = arguments()
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    splits = ["tuning", "unseen"] if given.unseen else ["tuning"]
    measured = measure([*splits, *(f"independent-{split}" for split in splits)], given.parts)
    figures = {}
    for split in splits:
        independent = measured[f"independent-{split}"]
        figures |= {split: measured[split] + independent, f"{split}, independent": independent}
    if given.failures:
        for what, case, detail in sorted(figures["tuning"].failures, key=lambda each: each[0]):
            print(f"{what}: {case.id} {case.message!r}\n    {detail}")
    print(" " * 32 + "".join(f"{split:<22}" for split in figures))
    for name in figures["tuning"].names:
        print(f"{name:<32}" + "".join(f"{each.describe(name):<22}" for each in figures.values()))


main()
