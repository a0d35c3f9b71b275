"""From a supplier's own families to the workshop's categories."""

from collections.abc import Iterable, Mapping

from rapidfuzz.distance import OSA

from quoting.catalogue.lists.rows import SUBFAMILY
from quoting.workshop.configuration import Configuration
from quoting.workshop.words import category_key


def category_of(family: str, chosen: Mapping[str, str], config: Configuration) -> str:
    """The owner's choice; else the level that is a category's very name; else the top level."""
    if family in chosen:
        return chosen[family]
    levels = family.split(SUBFAMILY)
    named = (level for level in reversed(levels) if category_key(level) in config.category_names)
    return next(named, levels[0] or levels[-1])


def suggestion(family: str, config: Configuration) -> str:
    """A category whose name or keyword starts the family's name. A person confirms it."""
    for level in reversed(family.split(SUBFAMILY)):
        said = category_key(level).split()
        found = []
        for key, name in config.category_names.items():
            described = config.categories.get(key)
            for phrase in (key, *map(category_key, described.keywords if described else ())):
                start = " ".join(said[: len(phrase.split())])
                if OSA.distance(start, phrase) <= (len(phrase) > 5):
                    found.append((len(phrase), name))
        if found:
            return max(found)[1]
    return ""


def unsorted(families: Iterable[str], chosen: Mapping[str, str], config: Configuration) -> set[str]:
    """The families that fall in none of the workshop's categories."""
    known = config.category_names
    return {
        name for name in families if category_key(category_of(name, chosen, config)) not in known
    }
