"""From a supplier's own families to the workshop's categories."""

from collections.abc import Container, Iterable, Mapping

from django.utils.translation import gettext as _
from rapidfuzz.distance import OSA

from quoting.workshop.configuration import Configuration
from quoting.workshop.errors import Refused
from quoting.workshop.words import category_key

SUBFAMILY = " › "  # between the levels of a family


def category_of(family: str, chosen: Mapping[str, str], known: Container[str]) -> str:
    """The owner's choice; else the level that is a category's very name; else the top level.

    `known` holds the keys of the workshop's categories. An empty choice is no category.
    """
    if family in chosen:
        return chosen[family]
    levels = family.split(SUBFAMILY)
    named = (level for level in reversed(levels) if category_key(level) in known)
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
        name for name in families if category_key(category_of(name, chosen, known)) not in known
    }


def proposed(family: str, chosen: Mapping[str, str], config: Configuration) -> str:
    """The workshop's category that it is in; else a suggestion, unless the owner has chosen."""
    known = config.category_names
    if name := known.get(category_key(category_of(family, chosen, known))):
        return name
    return "" if family in chosen else suggestion(family, config)


def with_answers(
    chosen: Mapping[str, str], answers: Mapping[str, str], config: Configuration
) -> dict[str, str]:
    """The owner's choices of category, updated with these answers.

    An empty answer is a choice where it declines a category. Elsewhere the family is only left
    as it was, and may yet fall in a category that is added later.
    """
    for name in answers.values():
        if name and category_key(name) not in config.category_names:
            raise Refused(_("There is no category “%s” any more. Nothing was saved.") % name)
    return {
        family: name
        for family, name in {**chosen, **answers}.items()
        if name or chosen.get(family) == "" or proposed(family, {}, config)
    }
