"""Recognising a price list's header."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from quoting.catalogue.lexicon import respell
from quoting.workshop.errors import Refused
from quoting.workshop.words import singular, words

REQUIRED = ("reference", "label", "price")
HEADINGS = {
    "reference": "reference, ref, sku, code article, reference fournisseur, ref fournisseur",
    "label": "label, designation, libelle, description",
    "category": "category, categorie, famille",
    "price": "price, prix, prix ht, prix d'achat, prix d'achat ht, prix achat, prix achat ht, "
    "pa ht, purchase price",
    "pack_size": "pack size, conditionnement, colisage",
    "weight_kg": "weight kg, poids kg, poids en kg",
    "customs_code": "customs code, code douanier, code douane, hs code",
    "condition": "condition, etat",
    "available": "available, disponible, dispo, disponibilite, availability",
    "ships_from": "ships from, expedie de, expedie depuis",
}
# A column with one of these words may change a price, so it is never passed over in silence.
TELLING_WORDS = {
    "pack_size": {"pack", "lot", "qt", "qte", "qty", "quantite", "quantity", "pcb", "cdt", "cond"}
    | {"unite", "unit", "uv", "vendu"},
    "weight_kg": {"poid", "weight", "kg"},
    "customs_code": {"douane", "douanier", "custom", "nomenclature"},
    "available": {"stock", "epuise", "discontinued", "statut", "statu"},
    "ships_from": {"ship", "expedie", "expedition", "provenance"},
}
CHANGES_THE_PRICE = {"devise", "currency", "remise", "discount"}


def _squeezed(heading: str) -> str:
    return "".join(word for word in words(heading) if word not in ("euros", "eur"))


_FIELD_BY_HEADING = {
    _squeezed(heading): field for field, known in HEADINGS.items() for heading in known.split(",")
}


def recognised(cells: Sequence[str]) -> set[str]:
    return {field for cell in cells if (field := _FIELD_BY_HEADING.get(_squeezed(cell)))}


def locate(header: Sequence[str]) -> tuple[dict[str, int], list[str]]:
    """Each field's place in a row, and the headings that are of no use to us."""
    places: dict[str, int] = {}
    ignored = []
    for place, heading in enumerate(header):
        field = _FIELD_BY_HEADING.get(_squeezed(heading))
        if field in places:
            message = _("Two columns could be “%(field)s”: “%(first)s” and “%(second)s”. Keep one.")
            first = header[places[field]]
            raise Refused(message % {"field": field, "first": first, "second": heading})
        if field:
            places[field] = place
        elif heading.strip():
            ignored.append(heading.strip())
    if missing := [field for field in REQUIRED if field not in places]:
        message = _("The header has no column “%(field)s”. It holds: %(header)s.")
        raise Refused(message % {"field": missing[0], "header": ", ".join(header)})
    for heading in ignored:
        if CHANGES_THE_PRICE.intersection(map(singular, words(heading))):
            message = _("The column “%s” may change the prices. Apply it to them, then remove it.")
            raise Refused(message % heading)
        if lookalikes := sorted(_might_be(heading) - places.keys()):
            message = _(
                "Is the column “%(heading)s” the “%(field)s”? If so, rename it; if not, remove it."
            )
            raise Refused(message % {"heading": heading, "field": lookalikes[0]})
    return places, ignored


def _might_be(heading: str) -> set[str]:
    said = set(map(singular, words(heading)))
    near = {
        _FIELD_BY_HEADING[known] for known in respell(_squeezed(heading), list(_FIELD_BY_HEADING))
    }
    partly = recognised(list(said))
    return near | partly | {field for field, telling in TELLING_WORDS.items() if said & telling}
