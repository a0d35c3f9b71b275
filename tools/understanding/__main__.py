import argparse
import os
from pathlib import Path

import django

import tools.understanding


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m tools.understanding", description=tools.understanding.__doc__
    )
    parser.add_argument("folders", nargs="+", type=Path, help="each is named TRADE-ANYTHING")
    parser.add_argument("--failures", action="store_true", help="list the cases that fail")
    parser.add_argument("--no-pack", action="store_true", help="keep only the starter's own words")
    return parser.parse_args()


def main() -> None:
    given = arguments()
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()  # before the models are imported
    from django.core.management import call_command
    from django.utils import translation

    from tools.understanding.figures import RATIOS, measure
    from tools.understanding.workshops import install

    call_command("migrate", verbosity=0)
    translation.activate("en")
    columns = {}
    for folder in given.folders:
        figures = columns[folder.name] = measure(install(folder, has_pack=not given.no_pack))
        for failure in sorted(figures.failures) if given.failures else ():
            print(*failure, sep="\n    ")
    print(" " * 40 + "".join(f"{name:<20}" for name in columns))
    for name in RATIOS:
        print(f"{name:<40}" + "".join(f"{each.describe(name):<20}" for each in columns.values()))


main()
