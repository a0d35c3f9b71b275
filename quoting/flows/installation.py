"""Putting a workshop in place: from a file, or the demo."""

from pathlib import Path

from quoting.agent.hosted.hosts import choose_host
from quoting.audit.log import audited
from quoting.catalogue.importing import import_file
from quoting.workshop import toml_format, versions
from quoting.workshop.files import read_text

DEMO = Path(__file__).parent / "demo"
MAX_MEGABYTES = 5


def load_workshop(path: Path, actor: str) -> versions.Version:
    config = toml_format.parse(read_text(path, MAX_MEGABYTES))
    if config.model.host or config.model.url:
        choose_host(config.model)  # refuse a bad host now, not at the first customer
    return versions.save(config, actor)


def install_demo(actor: str) -> bool:
    """Does nothing, and says so, if there is a workshop already."""
    with audited():
        if versions.latest():
            return False
        version = load_workshop(DEMO / "workshop.toml", actor)
        for supplier in version.config.suppliers:
            import_file(DEMO / f"{supplier}.csv", supplier, version, actor)
        return True
