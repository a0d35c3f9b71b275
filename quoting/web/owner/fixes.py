"""From the causes of refusals to the pages where each is put right."""

from typing import NamedTuple
from urllib.parse import urlencode

from django.urls import reverse
from django.utils.translation import gettext as _

from quoting.catalogue.coverage import Coverage
from quoting.catalogue.explain import causes_in_words
from quoting.pricing.refusals import Cause
from quoting.workshop.configuration import Configuration
from quoting.workshop.words import category_key

PLACES_SHOWN = 6


class Place(NamedTuple):
    name: str
    url: str
    parts: int


class Fix(NamedTuple):
    cause: str
    parts: int
    places: list[Place]


def fixes(coverage: Coverage, config: Configuration) -> list[Fix]:
    found = [
        Fix(
            causes_in_words([cause]),
            where.total(),
            [Place(*_place(cause, name, config), n) for name, n in where.most_common(PLACES_SHOWN)],
        )
        for cause, where in coverage.causes.items()
    ]
    return sorted(found, key=lambda fix: -fix.parts)


def _place(cause: Cause, where: str, config: Configuration) -> tuple[str, str]:
    def editing(kind: str, **parameters: str) -> str:
        return f"{reverse('owner:edit', args=[kind])}?{urlencode(parameters)}"

    match cause:
        case Cause.NO_WEIGHT | Cause.NO_CUSTOMS_CODE if not where:
            return _("Parts without a category"), reverse("owner:suppliers")
        case Cause.NO_WEIGHT | Cause.NO_CUSTOMS_CODE:
            known = config.categories.get(category_key(where))
            return where, editing("category", **({"id": known.name} if known else {"name": where}))
        case Cause.NO_LEVY_RULE:
            return where, editing("levy", customs_code=where)
        case Cause.AMBIGUOUS_LEVY:
            return where, f"{reverse('owner:territory')}?code={where}"
        case Cause.IMPORTS_REFUSED:
            return config.suppliers[where].name, reverse("owner:territory")
        case Cause.NO_FREIGHT:
            return config.suppliers[where].name, editing("supplier", id=where)
    return config.suppliers[where].name, reverse("owner:supplier", args=[where])
