"""Messages that hold a job's keyword and may not ask for that job."""

from decimal import Decimal

import pytest

from quoting.agent.arguments import SubmitQuote
from quoting.agent.findings import codes
from quoting.agent.verifier.verdict import verify
from quoting.catalogue.offers import Row
from tests.support.scripts import entry
from tests.support.workshop import brief, demo_catalogue, demo_config

CATALOGUE = demo_catalogue()
SERVICE, PADS, CHAIN = ("revision",), ("plaquettes", "metro:PLQ-RES"), ("chaine", "metro:CH-9")
SADDLE, TRUING = ("selle", "metro:SEL-GEL"), ("devoilage",)


def doubts(message, *answer, catalogue=CATALOGUE):
    entries = [entry(job, message, *items) for job, *items in answer]
    return codes(verify(SubmitQuote(jobs=entries), brief(message, catalogue=catalogue)).doubts)


@pytest.mark.parametrize(
    ("message", "answer"),
    [
        ("Prix des plaquettes de frein sur ma moto ?", PADS),
        ("Mon quad a besoin de plaquettes", PADS),
        ("J'ai une tondeuse. Combien pour une révision ?", SERVICE),
        ("Une révision de motoculteur, c'est combien ?", SERVICE),
        ("Révision pour un fauteuil roulant svp", SERVICE),
        ("Mon vélo va bien. Je voudrais une révision de ma voiture.", SERVICE),
        ("Plaquettes Clio 3, quel prix ?", PADS),
        ("Bonjour, révision scooter svp", SERVICE),
        ("How much for brake pads on my motorbike?", PADS),
    ],
)
def test_a_machine_that_the_workshop_never_names_is_doubted(message, answer):
    assert "unknown_machine" in doubts(message, answer)


def test_a_keyword_teaches_the_name_of_a_machine():
    message = "Une révision de mon tandem"
    jobs = [{"key": "revision", "label": "Révision", "price": 59, "keywords": ["révision tandem"]}]
    assert doubts(message, SERVICE) == ["unknown_machine"]
    assert not doubts(message, SERVICE, catalogue=demo_catalogue(demo_config(job=jobs)))


@pytest.mark.parametrize(
    ("message", "answer", "doubt"),
    [
        ("En quoi consiste une révision ?", SERVICE, "maybe_other_work"),
        ("Tous les combien faut-il changer les plaquettes ?", PADS, "maybe_other_work"),
        ("La révision date de l'an dernier. Quel prix ?", SERVICE, "maybe_other_work"),
        ("Léa termine sa révision du bac demain au lycée.", SERVICE, "maybe_other_work"),
        ("Je voudrais un couvre-selle", SADDLE, "maybe_other_work"),
        ("Je voudrais acheter une chaîne 9v", CHAIN, "fitting_unclear"),
        ("Prix d'une chaîne 9v seule ?", CHAIN, "fitting_unclear"),
        ("Il me faut une chaîne 9v, je la poserai", CHAIN, "fitting_unclear"),
        ("J'annule pour la révision", SERVICE, "not_a_request"),
        ("Une révision svp. Finalement non.", SERVICE, "not_a_request"),
        ("Une révision svp. Non, finalement.", SERVICE, "not_a_request"),
        ("Une révision svp. En fait non.", SERVICE, "not_a_request"),
        ("Une révision svp. Ce n'est plus la peine.", SERVICE, "not_a_request"),
    ],
)
def test_a_keyword_is_not_yet_a_request(message, answer, doubt):
    assert doubt in doubts(message, answer)


@pytest.mark.parametrize(
    "rest",
    [
        "J'ai changé la selle hier, elle est déjà déchirée.",
        "J'ai changé la selle il y a dix ans, il serait temps.",
        "J'ai changé la selle hier, elle me fait un mal de chien.",
        "Elle touche les patins, qui sont au bout.",
        "Elle touche les patins, à changer du coup.",
        "Je n'ai ni selle ni béquille.",
    ],
)
def test_a_part_that_is_recalled_may_still_be_wanted(rest):
    assert "not_covered" in doubts(f"Ma roue est voilée. {rest}", TRUING)


@pytest.mark.parametrize(
    ("message", "answer"),
    [
        ("Une révision pour le vélo de mon voisin", [SERVICE]),
        ("Une révision pour ma fille", [SERVICE]),
        ("Chaîne à changer sur mon Lapierre 9 vitesses", [CHAIN]),
        ("Quel prix et combien de temps pour une révision ?", [SERVICE]),
        ("Je voudrais acheter une chaîne 9v et la faire poser", [CHAIN]),
        ("J'ai un VTT 9v dont la chaîne est usée", [CHAIN]),
        ("Ma selle s'est cassée en deux", [SADDLE]),
        ("Ma roue est voilée, elle touche les patins à chaque tour", [TRUING]),
        ("J'ai changé la selle hier. Il me faut une révision.", [SERVICE]),
        ("Roue avant voilée et plaquettes arrière usées", [TRUING, PADS]),
    ],
)
def test_a_plain_request_stays_sound(message, answer):
    assert not doubts(message, *answer)


def test_a_keyword_is_also_read_turned_round():
    jobs = [
        {"key": "cadre", "label": "Soudure", "price": 90, "keywords": ["cadre"]},
        {"key": "film", "label": "Film", "price": 9, "keywords": ["protection de cadre"]},
    ]
    catalogue, message = demo_catalogue(demo_config(job=jobs)), "Prix d'un cadre de protection ?"
    assert not doubts(message, ("film",), catalogue=catalogue)
    assert "weak_evidence" in doubts(message, ("cadre",), catalogue=catalogue)


def test_a_request_in_unknown_words_is_shown_the_parts_that_need_no_fit():
    shown = brief("My seat is broken, and so is the stand", catalogue=CATALOGUE).shortlist
    assert {"pei:P-BEQ", "metro:SEL-GEL"} <= {offer.item for offer in shown.offers}
    assert not brief("Vos horaires ?", catalogue=CATALOGUE).shortlist.offers


def test_a_family_that_is_only_a_code_names_nothing():
    catalogue = demo_catalogue(extra_rows=[Row(code, "Objet", code) for code in ("A", "C", "9")])
    assert not doubts("Ma chaîne 9v est à changer, c'est urgent", CHAIN, catalogue=catalogue)


@pytest.mark.parametrize(
    ("message", "answer"),
    [
        ("Révision pour 120 vélos", SERVICE),
        ("Révision pour 02 vélos", SERVICE),
        ("Il me faut cinquante sonnettes", (None, "pei:P-SONN")),
        ("Je voudrais 100 sonnettes", (None, "pei:P-SONN")),
        ("Une révision pour mon VTT et une révision pour mon vélo de route", SERVICE),
        ("Ma chaîne 9v est cassée, idem sur mon autre vélo.", CHAIN),
        ("Ma chaîne 9v est cassée. Ma femme a le même problème.", CHAIN),
    ],
)
def test_one_is_too_few(message, answer):
    assert "quantity_unlike_message" in doubts(message, answer)


def test_a_length_or_another_part_is_no_count():
    assert not doubts("Changer la chaîne 9v 114 maillons", CHAIN)
    assert not doubts("Ma chaîne 9v est cassée, idem pour la selle", CHAIN, SADDLE)


def test_one_keyword_does_not_pay_for_two_jobs():
    jobs = [
        {"key": "simple", "label": "Petite révision", "price": 39, "keywords": ["révision"]},
        {"key": "vae", "label": "Révision électrique", "price": 89, "keywords": ["révision"]},
    ]
    catalogue = demo_catalogue(demo_config(job=jobs))
    assert doubts("Une révision svp", ("simple",), ("vae",), catalogue=catalogue) == ["same_words"]


@pytest.mark.parametrize(
    ("ending", "pack_size", "is_doubted"),
    [
        *((said, 1, True) for said in ("boîte de 25", "LOT 10", "(x50)", "25 pcs", "box of 20")),
        *((said, 1, False) for said in ("KMC X9 116 maillons", "lot de 2", "en boîte 9V")),
        ("boîte de 25", 25, False),
    ],
)
def test_a_box_priced_as_one_part_is_doubted(ending, pack_size, is_doubted):
    row = Row("B", f"Chaîne 9 vitesses {ending}", "Chaînes", Decimal(50), pack_size, Decimal("0.3"))
    catalogue = demo_catalogue(extra_rows=[row])
    [item] = (offer.item for offer in catalogue.search("B", 1))
    found = doubts("Ma chaîne 9 vitesses est rouillée", ("chaine", item), catalogue=catalogue)
    assert ("whole_box" in found) == is_doubted
