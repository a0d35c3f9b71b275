"""What a person can decide about the memory. Each plan turns a snapshot into one commit."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from enum import Enum

from brain.documents import layout, lessons, logs, rules
from brain.documents.lessons import Lesson, Replacement
from brain.documents.rules import Former, Rule
from brain.findings import Code, CodedRefusal, Finding
from brain.snapshot import Snapshot
from plaintext import single_spaced

DESK = "atelier"  # the agent whose log holds people's decisions


class Kind(Enum):
    """The value is the commit's subject."""

    START = "Ouvrir la mémoire"
    HAND_EDIT = "Reprendre une modification faite à la main"
    LOG = "Tenir le journal"
    SERVICE = "Noter un jour de service"
    RULE = "Changer une règle"
    LESSON = "Changer une leçon"
    EDIT = "Modifier un fichier"
    UNDO = "Annuler un changement"
    CURATION = "Faire la curation"


@dataclass(frozen=True)
class Decision:
    """Who decided, and when. Taken twice in a day with the same `id`, it is applied once."""

    id: str
    actor: str  # a key such as `user:3`, never a name or an address
    at: datetime


@dataclass(frozen=True)
class Change:
    kind: Kind
    writes: Mapping[str, str]
    account: tuple[str, ...]  # for the day's log
    also_logged: tuple[logs.Addition, ...] = ()


Plan = Callable[[Snapshot, Decision], Change]


def set_rule(rule: Rule) -> Plan:
    """Add a rule, or supersede the one on its subject. `rule.since` is the date of the event."""

    def plan(snapshot: Snapshot, decision: Decision) -> Change:
        path = layout.MEMORY
        text, since = snapshot.files.get(path, ""), rule.since or decision.at.date()
        new, old = replace(rule, since=since), rules.find(text, rule.key)
        if old is None:
            account = (f"Décidé : nouvelle règle « {rule.statement} »", f"Date des faits : {since}")
            written = rules.added(text, rule.theme, rules.render(new))
            return Change(Kind.RULE, {path: written}, account)
        if single_spaced(old.rule.text) == single_spaced(rule.text):
            new = _amended(old.rule, rule)
            said: tuple[str, ...] = (f"Décidé : règle confirmée « {rule.statement} »",)
        elif old.rule.begins_after(decision.at.date()):
            # It never held, so the new rule supersedes whatever that one was to supersede.
            new = _amended(replace(old.rule, text=rule.text), new)
            said = (f"Décidé : la règle à venir devient « {rule.statement} »",)
        elif old.rule.since and since < old.rule.since:
            raise CodedRefusal(Finding(Code.BAD_DATE, path, old.start + 1))
        else:
            new, said = superseding(old.rule, new, since), conflict_account(old.rule, new, since)
        block = rules.source(text, old) if new == old.rule else rules.render(new)
        written = rules.moved(text, old, rule.theme, block)
        return Change(Kind.RULE, {} if written == text else {path: written}, said)

    return plan


def _amended(old: Rule, given: Rule) -> Rule:
    """The old rule with the subject's spelling, the date and the reason that were given."""
    new = replace(old, subject=given.subject, why=given.why or old.why)
    if given.since is None or given.since == old.since:
        return new
    former = old.former and Former(old.former.text, given.since - timedelta(days=1))
    return replace(new, since=given.since, former=former)


def superseding(old: Rule, new: Rule, since: date) -> Rule:
    until = max(since - timedelta(days=1), old.since or date.min)
    return replace(new, former=Former(old.text, until))


def conflict_account(old: Rule, new: Rule, since: date) -> tuple[str, ...]:
    events = ", ".join(new.grounds.events if new.grounds else ())
    return (
        f"Conflit : « {old.statement} » ne tient plus",
        f"Preuve : {new.why}" + (f" ({events})" if events else ""),
        f"Résolution : « {new.statement} »",
        f"Date des faits : {since}",
    )


def add_lesson(lesson: Lesson, replaces: str = "", why: str = "") -> Plan:
    def plan(snapshot: Snapshot, decision: Decision) -> Change:
        today, path = decision.at.date(), lessons.free_path(lesson.title, snapshot.files)
        learned_on = lesson.learned_on or today
        writes = {path: lessons.render(replace(lesson, learned_on=learned_on))}
        account = [f"Décidé : nouvelle leçon {path}", f"Date des faits : {learned_on}"]
        if replaces:
            writes[replaces] = _marked(snapshot, replaces, Replacement(today, why, path))
            account.append(f"Décidé : elle remplace {replaces} ({why})")
        return Change(Kind.LESSON, writes, tuple(account))

    return plan


def withdraw_lesson(path: str, why: str) -> Plan:
    def plan(snapshot: Snapshot, decision: Decision) -> Change:
        text = _marked(snapshot, path, Replacement(decision.at.date(), why))
        return Change(Kind.LESSON, {path: text}, (f"Décidé : leçon {path} retirée ({why})",))

    return plan


def edit(path: str, before: str | None, after: str) -> Plan:
    """Plan a file's edit. `before` is the text that the editor showed, or None for a new file."""

    def plan(snapshot: Snapshot, decision: Decision) -> Change:
        if not layout.is_editable(path):
            raise CodedRefusal(Finding(Code.NOT_EDITABLE, path))
        if typed(snapshot.files.get(path) or "") != typed(before or ""):
            raise CodedRefusal(Finding(Code.BASE_MOVED, path))
        return Change(Kind.EDIT, {path: typed(after)}, (f"Décidé : {path} modifié",))

    return plan


def typed(text: str) -> str:
    """Normalise line endings and outer spaces, which browsers change."""
    return text.replace("\r\n", "\n").strip() + "\n"


def _marked(snapshot: Snapshot, path: str, replacement: Replacement) -> str:
    if path not in snapshot.lessons or snapshot.lessons[path].replacement:
        raise CodedRefusal(Finding(Code.UNKNOWN_LESSON, path))
    return lessons.marked(snapshot.files[path], replacement)
