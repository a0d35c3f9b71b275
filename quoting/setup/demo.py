"""A fictional workshop to try things on."""

from pathlib import Path

from quoting.audit.log import audited
from quoting.catalogue.lists.importing import import_file
from quoting.evaluation import cases, stored_cases
from quoting.setup.installation import load_workshop
from quoting.workshop import versions
from quoting.workshop.files import read_text

DEMO = Path(__file__).with_name("demo_workshop")


def install_demo(actor: str) -> bool:
    """Install it and return True, or return False if there is a workshop already."""
    with audited():
        if versions.latest():
            return False
        version = load_workshop(DEMO / "workshop.toml", actor)
        for supplier in version.config.suppliers:
            import_file(DEMO / f"{supplier}.csv", supplier, version, actor)
        stored_cases.add(cases.parse(read_text(DEMO / "cases.jsonl", cases.MAX_MEGABYTES)), actor)
        return True
