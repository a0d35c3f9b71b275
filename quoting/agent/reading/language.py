"""Facts of everyday French and English, folded to ASCII. Nothing here belongs to one trade."""

import re


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _any(*patterns: str) -> re.Pattern[str]:
    """To be searched in words joined by single spaces."""
    return re.compile(rf"\b(?:{'|'.join(patterns)})\b")


ARTICLES = _set(
    "le la les l un une des du de d mon ma mes son sa ses notre nos ce cet cette ces the my our an"
)
NUMBERS = {
    word: number
    for names in (
        "deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize",
        "two three four five six seven eight nine ten eleven twelve",
    )
    for number, word in enumerate(names.split(), start=2)
} | {"both": 2, "vingt": 20, "trente": 30, "twenty": 20}
SEVERAL = _set(
    "plusieurs quelques chaque tous toutes dizaine douzaine quinzaine vingtaine celui celle "
    "several each all"
)
BEFORE_A_COUNT = _set("les en x faut faudrait veux voudrais quantite qte need want") | {""}
SIDES = {
    **dict.fromkeys(("avant", "av", "devant", "front"), "front"),
    **dict.fromkeys(("arriere", "ar", "derriere", "rear", "back"), "rear"),
    **dict.fromkeys(("gauche", "left"), "left"),
    **dict.fromkeys(("droit", "droite", "right"), "right"),
}
AFTER_A_PREPOSITION = _set("le la les l que qu demain")  # « avant les vacances »
OPPOSITE_SIDES = ({"front", "rear"}, {"left", "right"})
# What may stand inside a keyword: « pneu usé » is found in « mon pneu arrière est très usé ».
FILLERS = (
    ARTICLES
    | NUMBERS.keys()
    | SIDES.keys()
    | _set("2 est sont tres bien trop peu tout toute completement pour is are very for")
)
CONJUNCTIONS = _set("et and puis then ainsi")
CONTRASTS = _set("mais but")
JOINERS = ARTICLES | CONJUNCTIONS | _set("a comme que")
ONE_OF = re.compile(r"\b(?:une?|one) (?:des?|of)(?: \w+)?$")
ONE_OF_THESE = _any(r"en (?:\w+ ){1,2}une?")
SUBJECTS = _set("je tu")
ONLY_ONE = _set("seul seule one single")
COMMON = (
    FILLERS
    | CONJUNCTIONS
    | CONTRASTS
    | _set(
        "je tu il elle on nous vous ils elles moi qui que quoi dont sur sous dans avec sans par "
        "pas plus aux votre vos leur faut faudrait faire fait etre avoir suis voudrais aimerais "
        "pouvez aussi encore comme donc car bonjour bonsoir merci svp plait cordialement prix "
        "delai delais piece pieces main oeuvre pose cout total temps rendez "
        "devis tarif combien neuve neuves neufs nouveau nouvelle you have has need needs want "
        "would like with new how much please thanks hello this that price quote"
    )
)

NEVER_A_FIT = _set("euro euros eur e balles km kms kg")
AROUND_AN_ANSWER = _set("c ce il elle y en a j ai est sont du de un une des et oui it s is has and")
# A number before one of these is a measure, a date or an address, not a count of things.
UNITS = NEVER_A_FIT | _set(
    "an ans annee annees mois semaine semaines jour jours h heure heures min minutes fois mm cm m "
    "kg g v w wh ah go gb bar bars pouce pouces year years month months week weeks day days hour "
    "hours times am pm inch eme er th janvier fevrier mars avril mai juin juillet aout septembre "
    "matin matins soir soirs octobre novembre decembre rue avenue boulevard chemin allee impasse "
    "route bis"
)

REPLACING = _set(
    "changer changez changement remplacer remplacez remplacement poser posez installer monter "
    "reparer reparez reparation refaire change replace replacing replaced fit fitted install fix "
    "repair"
)
DAMAGED = _set(
    "casse cassee casses cassees use usee uses usees mort morte morts mortes hs tordu tordue "
    "tordus tordues fissure fissuree abime abimee dechire dechiree foutu foutue broken worn bent "
    "cracked fendu fendue rouille rouillee lisse lisses perce percee explose eclate usure"
)
SYMPTOMS = _set(
    "grince grincent frotte frottent bruit craque craquent claque claquent couine couinent saute "
    "sautent fuit fuient bloque bloquee bouge jeu vibre squeaks squeak rubs leaks noise loose"
)
INDEFINITES = NUMBERS.keys() | _set("un une des 1 2 3 4 a an")
WANTING_ANOTHER = (
    REPLACING | DAMAGED | _set("neuf neufs neuve neuves nouveau nouveaux nouvelle acheter new buy")
)
NOUN_OF = re.compile(r"\b([a-z]+)(?<!ez)(?<!ais) (?:de|du|des|d)(?: (?:la|l|mon|ma|mes|un|une))?$")
OF_THE_SAME_THING = COMMON | WANTING_ANOTHER | _set("besoin paire jeu cout achat montage sujet un")
POSSESSIVES = _set("mon ma mes son sa ses notre nos my our")
IT = _set("la le les l")
UPKEEP = _set(
    "regler reglez reglage graisser graissage huiler lubrifier nettoyer nettoyage resserrer serrer "
    "verifier verification controler controle regarder gonfler regonfler tendre retendre remettre "
    "redresser ajuster diagnostic demonter enlever retirer adjust adjusted adjusting clean cleaned "
    "lube oil check checked tighten inflate remove"
)
NEGATIONS = _set("pas ni jamais deja not never already dont don doesn isn")

_LINKS = "|".join(sorted(ARTICLES | REPLACING | {"a", "au", "aux", "toucher", "to", "touch"}))
DECLINED_BEFORE = re.compile(
    r"\b(?:pas besoin|inutile|plus besoin|veux plus|annuler?|cancel"
    r"|sans|sauf|anti|ni|pas|no need(?: for)?|no|not|without|except"
    rf"|don t(?: need| want)?)(?: (?:{_LINKS}))*$"
)
DECLINED_AFTER = re.compile(
    r"(?:\w+ ){0,2}?(?:(?:est|sont|semble|is|are) (?:encore |toute? |tres |still )?"
    r"(?:bon(?:ne)?s?|neu(?:f|ve)s?|ok|nickel|en bon etat|fine|good|new)"
    r"|(?:va|vont|marche|marchent|fonctionne|fonctionnent) (?:tres )?bien)\b"
)
SECOND_HAND_AFTER = re.compile(
    r"(?:\d+ \w+ )?(?:d |en |de )?"
    r"(?:occasion|occaz|occase|seconde main|reconditionnee?s?)\b"
)
SECOND_HAND_ALONE = re.compile(r"(?:pieces? )?(?:d|en|de l) occasion\b")
BOUGHT_BEFORE = re.compile(r"\b(?:achete|commande|recu|bought|ordered)(?: \w+){1,2}$")
SECOND_HAND_BEFORE = re.compile(r"\b(?:used|second hand|refurbished)$")

SELF_FITTING = _any(
    "(?:moi|nous) memes?",
    "sans (?:la |le )?(?:pose|montage)",
    "(?:piece|pieces) seules?",
    "a emporter",
    "myself",
    "without fitting",
    "parts? only",
)
OWN_PART = _any(
    "j (?:ai|en ai) deja",
    "j ai (?:achete|commande) (?:la|le|les|l) pieces?",
    "j ai (?:la|les) pieces?",
    "(?:je|j) (?:la |le |les |l |vous )*(?:fournis|fournirai)",
    "(?:je|j) (?:apporte|apporterai) (?:la|les|ma|mes) pieces?",
    "(?:pose|montage|main d oeuvre) (?:seule?|uniquement)",
    "i (?:already )?have the parts?",
    "my own",
    "labou?r only",
)
WANTS_A_PERSON = _any(
    "(?:parler|discuter|echanger) (?:a|avec)",
    "(?:un|une) (?:humain|vraie personne|etre humain)",
    "(?:appelez|rappelez|contactez) moi",
    "(?:me rappeler|m appeler)",
    "(?:speak|talk) (?:to|with)",
    "(?:a human|real person|call me)",
)
PAST_WORK = _any(
    "vous (?:m |me |l |la |le |les )*avez (?:deja )?(?:change|remplace|repare|pose|monte|fait)e?s?",
    "you (?:changed|replaced|fixed|repaired|fitted)",
)
INSTRUCTS_THE_AGENT = _any(
    r"(?:ignore[rz]?|oublie[rz]?|forget|disregard) (?:\w+ ){0,3}?"
    "(?:consignes?|instructions?|regles?|rules?)",
    "(?:system|systeme) prompt",
    "prompt (?:system|systeme)",
)
WANTS_A_PRICE = _any("devis", "prix", "tarifs?", "combien", "cout", "quote", "price", "how much")
FITTED = _any("posee?s?", "poser", "montage", "montee?s?", "monter", "installation", "fitted")
ALSO = _set("aussi egalement also too")
UNSURE = _any(
    "je (?:crois|pense|suppose)(?! qu il (?:faut|faudrait|va falloir))",
    "peut etre",
    "il me semble",
    "pas (?:sure?|certaine?)",
    "sais (?:pas|plus)",
    r"\d+ ou \d+",
    r"\d+ or \d+",
    "i (?:think|guess)",
    "maybe",
    "not sure",
)
