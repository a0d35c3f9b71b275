"""What a daily log can say. The sentences are fixed, and what fills them cannot be a sentence."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from enum import Enum

from brain.documents import logs
from brain.documents.grounds import Grounds
from brain.findings import Code, CodedRefusal, Finding

ASKED, DONE, DECIDED, OPEN, CONTRIBUTED = "Demandé", "Fait", "Décidé", "Ouvert", "Apport"
OBSERVED = "observé"
_KEY = re.compile(r"[\w.:/+#-]{1,64}")
_MAX_KEYS = 12


class What(Enum):
    JOBS = ASKED, "travaux"
    PARTS = ASKED, "pièces"
    NOT_UNDERSTOOD = ASKED, "rien de reconnu"
    PRICED = DONE, "chiffré"
    QUESTIONED = DONE, "question posée"
    SENT = DONE, "devis envoyé"
    DRAFTED = DECIDED, "brouillon à relire"
    HANDED_OVER = DECIDED, "main passée"
    REFUSED = DECIDED, "pas de prix"
    DECLINED = DECIDED, "travail décliné"
    QUEUED = DECIDED, "remis dans la file"
    AWAITS_STAFF = OPEN, "attend une personne"
    AWAITS_CUSTOMER = OPEN, "attend le client"
    EDIT_HELD = OPEN, "modification à la main retenue"
    MODEL = CONTRIBUTED, "modèle"
    TOOL = CONTRIBUTED, "outil"
    APPROVED_BY = CONTRIBUTED, "validé par"
    CORRECTED_BY = CONTRIBUTED, "corrigé par"
    SETTLED_BY = CONTRIBUTED, "donnée fournie par"
    ANSWERED_BY = CONTRIBUTED, "réponse de"


@dataclass(frozen=True)
class Fact:
    """`keys` are the workshop's own: jobs, items of the catalogue, codes, quote numbers, users."""

    what: What
    keys: tuple[str, ...] = ()


@dataclass(frozen=True)
class Inference:
    fact: Fact
    basis: tuple[str, ...]  # event identifiers


@dataclass(frozen=True)
class Generalisation:
    fact: Fact
    grounds: Grounds


@dataclass(frozen=True)
class Event:
    """A thread stays open until one of its events has no open fact."""

    id: str
    agent: str
    at: datetime
    observed: tuple[Fact, ...]
    thread: str = ""
    inferred: tuple[Inference | Generalisation, ...] = ()


def addition(event: Event, filtered: Callable[[str], str] = lambda key: key) -> logs.Addition:
    stated = [(fact, OBSERVED) for fact in event.observed]
    stated += [(claim.fact, filtered(_standing(claim))) for claim in event.inferred]
    lines = tuple(_line(fact, standing, filtered) for fact, standing in stated)
    return logs.Addition(event.agent, event.at, event.id, event.thread, lines)


def observed(record: logs.Record, section: str) -> list[str]:
    start = f"{section} ({OBSERVED}) : "
    return [line.removeprefix(start) for line in record.lines if line.startswith(start)]


def _standing(claim: Inference | Generalisation) -> str:
    if isinstance(claim, Inference):
        if not claim.basis:
            raise CodedRefusal(Finding(Code.NO_BASIS))
        logs.require_identifiers(*claim.basis)
        return f"déduit de {', '.join(claim.basis)}"
    if not claim.grounds.suffice:
        raise CodedRefusal(Finding(Code.WEAK_GROUNDS))
    logs.require_identifiers(*claim.grounds.events)
    basis = ", ".join(claim.grounds.events)
    return f"règle générale déduite de {basis} ; confiance {claim.grounds.confidence} %"


def _line(fact: Fact, standing: str, filtered: Callable[[str], str]) -> str:
    section, wording = fact.what.value
    keys = [filtered(key) if _KEY.fullmatch(key) else "[omis]" for key in fact.keys[:_MAX_KEYS]]
    more = ["…"] if len(fact.keys) > _MAX_KEYS else []
    return f"{section} ({standing}) : {wording} {', '.join(keys + more)}".rstrip()
