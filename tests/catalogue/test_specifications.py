"""Labels and messages, read into the same facts."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoting.catalogue.specifications.labels import label_reader
from quoting.catalogue.specifications.values import as_text
from quoting.catalogue.specifications.wanted import Said, Statements
from quoting.workshop.words import category_key
from tests.support.trades import starter_config, usual_config

TUBES, TYRES, CHAINS, PADS = "Chambres à air", "Pneus", "Chaînes", "Plaquettes"
HANGERS = "Pattes de dérailleur"


def on_label(label, category, config=None):
    return label_reader(config or usual_config()).read("s:1", label, category)


def facts_of(label, category, config=None):
    return {key: as_text(value) for key, value in on_label(label, category, config).facts.items()}


def stated(message, category, config=None):
    statements = Statements([Said(message)], label_reader(config or usual_config()))
    wanted = statements.about(category_key(category))
    return {key: " ".join(map(as_text, values)) for key, values in wanted.stated.items()}


@pytest.mark.parametrize(
    ("label", "category", "facts"),
    [
        ("CHAINE KMC Z8 6/7/8V 114M", CHAINS, {"vitesses": "6/7/8"}),
        ("Chaîne 6-8 vitesses", CHAINS, {"vitesses": "6/7/8"}),
        ("K7 SHIMANO HG400 9V 11-34", "Cassettes", {"vitesses": "9", "grand_pignon": "34"}),
        ("CAA 700X25/32 VP 60MM", TUBES, {"roue": "700", "largeur": "25-32", "valve": "presta"}),
        ("Chambre à air 700x25-32 VS", TUBES, {"largeur": "25-32", "valve": "schrader"}),
        ("CAA 27.5x2.50-3.00 VP", TUBES, {"roue": "27.5", "largeur": "64-76"}),
        ("PNEU MARATHON 37-622", TYRES, {"roue": "700", "largeur": "37"}),
        ("Pneu VTT 29x2,25", TYRES, {"roue": "700", "largeur": "57"}),
        ("PLAQUETTES B05S RESINE", PADS, {"frein": "shimano b"}),
        ("Plaquettes pour Formula Cura", PADS, {"frein": "formula"}),
        ("Batterie lithium 36 V 400 Wh", "Batteries", {"energie": "400", "tension": "36"}),
        ("Lame de tondeuse 46 cm", "Lames", {"mesure": "46cm"}),
        ("PATTE ALU ADAPT. BTWIN D719", HANGERS, {"cadre": "decathlon", "patte": "719"}),
        ("Derailleur hanger Orbea n°327 alu", HANGERS, {"cadre": "orbea", "patte": "327"}),
        ("SELLE ENFANT ROSE", "Selles", {"enfant": "oui", "couleur": "rose"}),
    ],
)
def test_a_label_gives_values_sets_and_ranges(label, category, facts):
    assert facts_of(label, category).items() >= facts.items()


@pytest.mark.parametrize(
    ("label", "category", "kind", "units"),
    [
        ("CHAINE SRAM PC951 9V + ATTACHE RAPIDE", CHAINS, "part", 1),
        ("DERIVE CHAINE 9V", CHAINS, "tool", 1),
        ("ATTACHE RAPIDE CHAINE 9V", CHAINS, "accessory", 1),
        ("Housse de selle gel", "Selles", "accessory", 1),
        ("CABLE DE FREIN INOX (BOITE DE 100)", "Câbles de frein", "part", 100),
        ("Patins V-brake lot de 2", "Patins", "part", 1),
    ],
)
def test_a_label_says_what_the_thing_is(label, category, kind, units):
    assert on_label(label, category)[:2] == (kind, units)


@pytest.mark.parametrize(
    ("message", "category", "facts"),
    [
        *((said, CHAINS, {"vitesses": "9"}) for said in ("3x9", "27 vitesses", "neuf vitesses")),
        ("je suis en 1x12", CHAINS, {"vitesses": "12"}),
        ("8 ou 9 vitesses", CHAINS, {"vitesses": "8 9"}),
        ("du 700 par 25", TYRES, {"roue": "700", "largeur": "25"}),
        ("il est écrit 37-622", TYRES, {"roue": "700", "largeur": "37"}),
        ("crevaison sur mon vtt 29", TUBES, {"roue": "700"}),
        ("une patte n°327 pour mon Orbea", HANGERS, {"cadre": "orbea", "patte": "327"}),
        ("freins Shimano MT200", PADS, {"frein": "shimano b"}),
    ],
)
def test_a_customer_may_spell_a_size_in_any_way(message, category, facts):
    assert stated(message, category).items() >= facts.items()


@pytest.mark.parametrize(
    "message", ["cadre 20 pouces", "cadre taille 16 pouces", "il a 26 ans", "acheté 700 euros"]
)
def test_other_figures_are_no_wheel_size(message):
    assert "roue" not in stated(f"Mon pneu est usé, {message}", TYRES)


@pytest.mark.parametrize(
    ("one", "other"),
    [("iPhone 12", "iPhone 12 Pro"), ("iPhone 12 Pro", "iPhone 12 Pro Max"), ("S21", "S21 FE")],
)
def test_a_phones_longer_name_is_another_phone(one, other):
    config = usual_config("phones")
    read = [
        facts_of(f"Écran Samsung {n}" if n[0] == "S" else f"Écran {n}", "Écrans", config)["modele"]
        for n in (one, other)
    ]
    assert read[0] != read[1]
    assert stated(f"écran cassé sur mon {other.lower()}", "Écrans", config)["modele"] == read[1]


def test_one_label_may_name_several_phones():
    facts = facts_of("Bloc LCD iPhone 8 / SE (2020/2022) Noir", "Écrans", usual_config("phones"))
    assert facts["modele"] == "iphone 8/iphone se 2020/iphone se 2022"


def test_the_owners_phrases_are_facts_too():
    values = {"court": ["manche court", "MC"], "long": ["manche long"]}
    fit = {"key": "manche", "question": "Lequel ?", "categories": ["Béquilles"], "values": values}
    config = starter_config(fit=[fit])
    assert facts_of("Béquille alu MC", "Béquilles", config)["manche"] == "court"
    assert stated("une béquille à manche long", "Béquilles", config)["manche"] == "long"


def test_the_owners_correction_replaces_only_what_it_names():
    config = starter_config(part=[{"item": "s:1", "units": 10, "facts": {"largeur": "28-35"}}])
    label = "CAA 700X25 VP"
    assert facts_of(label, TUBES, config) == facts_of(label, TUBES) | {"largeur": "28-35"}
    assert on_label(label, TUBES, config).units == 10


@given(st.text('0123456789 x/-.,vVpc"()', max_size=30), st.sampled_from([TUBES, TYRES, CHAINS]))
def test_any_figures_can_be_read(text, category):
    assert on_label(f"{category} {text}", category).units >= 1
    assert all(stated(text, category).values())
