import json
from pathlib import Path

import pytest

from brain.privacy.gate import Gate
from tests.brain.support import codes

GATE = Gate(
    ["Marie Hoarau", "Jean-Luc Petit", "Éloïse de Launay", "Chaîne Shimano"],
    allowed=["1 rue de l'Exemple, 97400 Saint-Denis", "atelier@barachois.example"],
    vocabulary=["Chaîne Shimano 9 vitesses"],
)
PRIVATE = {
    "credential": [
        "mot de passe : velo974",
        "Le mot de passe du portail est Tr0ubadour",
        "mdp velo974!",
        "**Clé API** : abcd",
        "CHIFFREUR_MODEL_KEY=abcdef",
        "password=hunter2",
        "postgres://atelier:velo@localhost/devis",
        "Authorization: Bearer abcdef1234567890",
        "sk-" + "a1" * 12,
        "aB3dE5gH7jK9mN1pQ3sT5vW7yZ9bC1eF",
        "-----BEGIN RSA PRIVATE KEY-----",
    ],
    "bank_details": [
        "virer sur FR76 3000 6000 0112 3456 7890 189 avant lundi",
        "fr7630006000011234567890189",
        "IBAN : FR76 3000 6000 0112 3456 7890 188",
        "30006 00001 12345678901 89",
        "carte 4111 1111 1111 1111",
    ],
    "email": ["écrire à m.h974@example.org", "mh [at] example.org"],
    "phone": [
        "rappeler au 0692 12 34 56",
        "06.12.34.56.78",
        "06\u202f12\u202f34\u202f56\u202f78",
        "tel:0692123456",
        "Tél : 0262 123 456",
        "+262 692 12 34 56",
        "+33 (0)6 12 34 56 78",
    ],
    "address": [
        "livrer 12 bis rue des lilas",
        "au 3, chemin des Goyaviers",
        "habite impasse Lacaze",
        "97410 Saint-Pierre",
    ],
    "customer_name": [
        "pour marie hoarau",
        "HOARAU Marie préfère le neuf",
        "le vélo de Petit revient souvent",
        "la cliente hoarau",
        "eloise de launay",
        "Mme Grondin est pressée",
    ],
    "purchase_price": [
        "prix d'achat 9,28 €",
        "Le prix d’achat de metro:CH-9 est de 9.28",
        "cette chaîne nous coûte 12 euros",
        "achetée 8 € chez le grossiste",
        "marge de 55 %",
        "Marge : 55",
        "45% de marge sur les pneus",
        "coefficient 1,8 sur les chambres",
        "landed_cost=11.97",
    ],
}
HARMLESS = [
    "code douanier 87149490, ou 8714 94 90, ou 8714.94.90.00, ou 7315111000",
    "code douanier 0602909900",
    "metro:CH-9-INOX, pei:P-CA-26, metro:0612345678, réf. 0612345678, SM-0612345678",
    "EAN 4524667343135, réf. 4111111111111111, réf. 97410 Shimano",
    "devis 2027-0012 et D-2027-000123",
    '700x28C, 27.5 x 2.10, 26", 28-622, 11-34, 6/7/8 vitesses, 36 V 400 Wh',
    "du 2027-01-04 au 02/01/2027, le 02.01.2027 09:14, le 06-01-2027 10 h",
    "commit 7d77eb54e02b1f6c64a8cc88f3984781077b4cbe",
    "Le forfait est vendu 11 € ; au-delà de 250 €, une personne relit.",
    "Ne jamais écrire un prix d'achat ni une marge. Garantie de 2 ans.",
    "Laisser une marge de 2 mm, et une marge de sécurité de 10 %.",
    "Un vélo acheté en 2024 n'est plus garanti.",
    "Le mot de passe n'est jamais écrit ici.",
    "Changer 2 chemins de roulement et 1 chemin de câble ; vélo 2 places ; 10 route ou VTT.",
    "Une clé de 15, un petit plateau. Petit budget : proposer l'occasion.",
    "Prendre la taille M. Ensuite, régler la selle.",
    "Une Chaîne Shimano de préférence.",
    "Atelier : 1 rue de l'Exemple, 97400 Saint-Denis, atelier@barachois.example",
]


@pytest.mark.parametrize(
    ("code", "line"), [(code, line) for code, lines in PRIVATE.items() for line in lines]
)
def test_private_details_are_found_and_filtered(code, line):
    findings = GATE.findings("MEMORY.md", f"# Mémoire\n{line}")
    assert code in codes(findings)
    assert {finding.line for finding in findings} == {2}
    assert {each.code for each in findings if each.details} <= {"customer_name"}
    assert GATE.findings("MEMORY.md", GATE.filtered(line)) == []


@pytest.mark.parametrize("line", HARMLESS)
def test_the_trade_raises_no_alarm(line):
    assert GATE.findings("MEMORY.md", line) == []


def test_the_demo_catalogue_s_references_and_prices_raise_no_alarm():
    rows = (Path(__file__).parents[1] / "data/prices.jsonl").read_text().splitlines()
    items = [json.loads(row)["item"] for row in rows]
    assert len(items) > 20
    assert GATE.findings("MEMORY.md", ", ".join(items)) == []


def test_the_filter_keeps_the_rest_of_the_line():
    assert GATE.filtered("Marie Hoarau, 0692 12 34 56 : chaîne") == "[masqué], [masqué] : chaîne"


def test_a_file_s_name_is_checked_too():
    assert codes(GATE.findings("lecons/marie-hoarau.md", "")) == ["customer_name"]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("## Prix d'achat\n### Chaînes\n- **CH-9** : 9,28 €\n## Forfaits\n- Lavage : 15 €", [3]),
        ("## Marges\n- Pneus : 45 %\n  - Depuis le : 2027-02-01", [2]),
        ("| Pièce | Prix d'achat |\n|---|---|\n| CH-9 | 9,28 |\n| CH-8 | 7,10 |", [3, 4]),
        ("Prix fournisseur :\n\n- CH-9 : 9,28 €\n- CH-8 : 7,10 €", [3, 4]),
        ("- **Marges :**\n  - pneus, 45 %\n- Lavage : 15 €", [2]),
        ("- Le prix d'achat de la chaîne est de\n  9,28 € chez Métro.", [2]),
        ("- Ne jamais écrire un prix d'achat.\n- Lavage : 15 €\n  ou 20 € en VAE", []),
        ("# Vélo acheté en ligne\nLe montage est vendu 40 €.", []),
    ],
)
def test_a_cost_is_found_when_its_label_is_on_another_line(text, lines):
    found = [(each.code, each.line) for each in GATE.findings("MEMORY.md", text)]
    assert found == [("purchase_price", line) for line in lines]
