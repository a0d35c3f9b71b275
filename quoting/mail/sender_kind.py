"""Who wrote a mail: a person, a mail server or another robot."""

import re
from dataclasses import dataclass
from typing import Literal

from quoting.mail import bounces
from quoting.mail.addresses import Address
from quoting.mail.parsing import Part
from quoting.workshop.words import fold

Kind = Literal["person", "bounce", "automatic"]

OWN_HEADER = "X-Chiffreur-Mail"
_REPORT_TYPES = ("message/feedback-report", "message/disposition-notification")
_RESPONDER_HEADERS = "x-autoreply x-autorespond x-autoresponder x-autoreply-from x-vacation".split()
_LIST_HEADERS = "list-id list-post mailing-list x-mailing-list x-mailman-version".split()
_DAEMON = re.compile(r"(mail(er)?[-_. ]?d(ae|e)mon|post[-_. ]?master)\b|mail delivery (sub)?system")
_ROBOT = re.compile(
    r"(^|[-_.+])(no[-_.]?(reply|responder)|do[-_.]?not[-_.]?reply|ne[-_.]?pas[-_.]?repondre"
    r"|auto[-_.]?(reply|responder)|bounces?|notifications?)($|[-_.+\d])"
    r"|^(wordpress|www-data|apache|nobody|daemon|cron|listserv|majordomo)$"
)
_FIRM = re.compile(
    r"(contact|infos?|support|help|aide|hello|bonjour|sav|service|sales|ventes?|commandes?|orders?"
    r"|billing|factur\w+|compta\w*|news|marketing|team|equipe|admin|abuse|tickets?|reply)\b"
)
# A customer may write « Absent la semaine prochaine », or « Auto : bruit de frein ».
_RESPONDER_SUBJECT = re.compile(
    r"\W*(reponse automatique|message automatique|automat(ic|ed) (reply|response)"
    r"|auto[- ]?(reply|response|reponse)|automatische antwort|abwesenheitsnotiz"
    r"|respuesta automatica|risposta automatica|out of (the )?office auto"
    r"|(out of (the )?office( reply)?|(absence|absente?|absent\(e\)) du bureau"
    r"|(message|notification) d'absence) ?([:\]]|$|re ?:)"
    r"|(auto|absence|absente?) ?(: ?)?re ?:|auto: .* (out of the office|est absent))"
    r"|complaint about message from \S+$"  # Microsoft's feedback loop sends no standard report
)
_RESPONDER_TEXT = re.compile(
    r"^(ceci est une reponse automatique|this is an automat(ic|ed) (reply|response))", re.MULTILINE
)
_FORM_WORDS = re.compile(
    r"\b(formulaire|contact form|form submission|demande de (devis|contact)|quote request"
    r"|corps du message|message body)\b"
)
_FORM_FIELD = re.compile(
    r"^\W{0,3}(?:votre |your )?(nom|prenom|name|e-?mail|courriel|message)\W{0,3}(?::|$)",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Evidence:
    mail: Part
    raw: bytes
    sender: Address
    reply_to: Address | None
    subject: str
    text: str


def kind_of(seen: Evidence) -> Kind:
    if bounces.is_report(seen.mail):
        return "bounce"
    if OWN_HEADER in seen.mail or _is_other_report(seen.mail):
        return "automatic"
    if bounces.has_report_subject(seen.subject):
        return "bounce"
    is_responder_or_list = _is_responder(seen) or _is_list(seen.mail)
    if not is_responder_or_list and _is_form_relay(seen):
        return "person"
    if _is_daemon(seen):
        return "bounce"
    if is_responder_or_list or _is_mailing(seen):
        return "automatic"
    if _is_robot(seen):
        return "bounce" if bounces.reads_as_report(seen.raw) else "automatic"
    return "automatic" if seen.reply_to and _is_no_reply(seen.reply_to) else "person"


def _is_no_reply(address: Address) -> bool:
    return bool(_ROBOT.search(address.local_part) or _DAEMON.match(address.local_part))


def _keyword(mail: Part, name: str) -> str:
    return re.split(r"[\s;(]", mail.field(name).lower())[0]


def _is_other_report(mail: Part) -> bool:
    types = {part.get_content_type() for part in mail.walk()}
    return not types.isdisjoint(("multipart/report", *_REPORT_TYPES))


def _is_responder(seen: Evidence) -> bool:
    mail = seen.mail
    return bool(
        _keyword(mail, "auto-submitted") in ("auto-replied", "auto-notified")
        or "auto_reply" in (_keyword(mail, "precedence"), _keyword(mail, "x-precedence"))
        or any(_keyword(mail, name) not in ("", "no") for name in _RESPONDER_HEADERS)
        or _keyword(mail, "x-apple-action") == "vacation"
        or _RESPONDER_SUBJECT.match(fold(seen.subject))
        or _RESPONDER_TEXT.search(fold(seen.text[:300]))
    )


def _is_list(mail: Part) -> bool:
    return _keyword(mail, "precedence") == "list" or any(name in mail for name in _LIST_HEADERS)


def _is_mailing(seen: Evidence) -> bool:
    return (
        "list-unsubscribe" in seen.mail
        or _keyword(seen.mail, "precedence") in ("bulk", "junk")
        or seen.sender.local_part.startswith("newsletter")
    )


def _is_daemon(seen: Evidence) -> bool:
    names = (seen.sender.local_part, seen.sender.name.lower(), seen.mail.field("from").lower())
    return any(_DAEMON.match(name.lstrip('<"')) for name in names)


def _is_robot(seen: Evidence) -> bool:
    mail = seen.mail
    return bool(
        _keyword(mail, "auto-submitted") not in ("", "no")
        # Exchange puts the header's other values on people's mail to a shared address.
        or _keyword(mail, "x-auto-response-suppress") == "all"
        or _ROBOT.search(seen.sender.local_part)
        or mail.field("from").endswith("<>")
        or mail.field("return-path").replace(" ", "") == "<>"
        or _DAEMON.match(mail.field("return-path").lower().lstrip("<"))
    )


def _is_form_relay(seen: Evidence) -> bool:
    """A robot that writes for someone else, whom it names in Reply-To."""
    writer = seen.reply_to
    if not writer or writer.email == seen.sender.email or _is_answer(seen):
        return False
    if _is_no_reply(writer):
        return False
    text = fold(f"{seen.subject}\n{seen.text[:5000]}")
    has_fields = len(set(_FORM_FIELD.findall(text))) >= 2
    is_outsider = _site(writer) != _site(seen.sender)
    # Sending services put an unsubscribe link on a form's mail too, and some hosts send it as
    # postmaster: these need better evidence.
    if _is_mailing(seen) or _is_daemon(seen):
        return is_outsider and has_fields and not bounces.reads_as_report(seen.raw)
    is_private = is_outsider and not _FIRM.match(writer.local_part)
    is_plausible = is_outsider or not _FIRM.match(writer.local_part)
    return is_private or has_fields or (is_plausible and bool(_FORM_WORDS.search(text)))


def _is_answer(seen: Evidence) -> bool:
    return bool(seen.mail.field("in-reply-to") or re.match(r"re ?:", seen.subject.lower()))


def _site(address: Address) -> list[str]:
    return address.domain.split(".")[-2:]
