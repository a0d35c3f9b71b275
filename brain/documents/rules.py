"""MEMORY.md and the shared rules: one bullet a rule, under the heading of its theme.

    ## Freins
    - **Plaquettes des VAE** : proposer des métalliques.
      - Depuis le : 2027-02-01
      - Motif : les résines s'usent en un mois.
      - Jusqu'au 2027-01-31 : proposer des résines.

Only the text is required. The subject in bold names the rule: two rules on one subject conflict.
An edit replaces the lines of one rule, so the owner's prose around it stays as it was typed.
"""

import re
from dataclasses import dataclass
from datetime import date

from brain.documents import grounds, markdown
from brain.documents.grounds import Grounds
from brain.words import normalised

_SUBJECT = re.compile(r"\*\*(.+?)\s*:?\s*\*\*\s*:?\s*(.*)")
_BULLET = re.compile(r"[-*+]\s+(.*)")


@dataclass(frozen=True)
class Former:
    text: str
    until: date | None


@dataclass(frozen=True)
class Rule:
    theme: str
    subject: str
    text: str
    since: date | None = None
    why: str = ""
    grounds: Grounds | None = None
    former: Former | None = None  # only the last one: the logs hold the others

    @property
    def key(self) -> str:
        return normalised(self.subject or self.text)

    def begins_after(self, day: date) -> bool:
        return self.since is not None and self.since > day

    @property
    def statement(self) -> str:
        return f"{self.subject} : {self.text}" if self.subject else self.text


@dataclass(frozen=True)
class Placed:
    rule: Rule
    start: int
    end: int


def parse(text: str) -> list[Placed]:
    lines, theme, found = markdown.lines(text), "", []
    for start, line in enumerate(lines):
        if line.startswith("##"):
            theme = line.strip("# ")
        elif bullet := _BULLET.match(line):
            end = start + 1
            while end < len(lines) and lines[end][:1].isspace():
                end += 1
            found.append(Placed(_read(theme, bullet[1], lines[start + 1 : end]), start, end))
    return found


def find(text: str, key: str) -> Placed | None:
    return next((placed for placed in parse(text) if placed.rule.key == key), None)


def render(rule: Rule) -> list[str]:
    subject = f"**{markdown.inline(rule.subject)}** : " if rule.subject else ""
    fields = {"Depuis le": rule.since, "Motif": rule.why, **grounds.as_fields(rule.grounds)}
    if rule.former:
        fields[f"Jusqu'au {rule.former.until}"] = rule.former.text
    return [f"- {subject}{markdown.inline(rule.text)}", *markdown.bullets(fields, "  ")]


def source(text: str, placed: Placed) -> list[str]:
    return text.split("\n")[placed.start : placed.end]


def replaced(text: str, placed: Placed, block: list[str]) -> str:
    lines = text.split("\n")
    return "\n".join([*lines[: placed.start], *block, *lines[placed.end :]])


def moved(text: str, placed: Placed, theme: str, block: list[str]) -> str:
    """The text with the rule replaced in place, or moved if its theme has changed."""
    if normalised(theme) in ("", normalised(placed.rule.theme)):
        return replaced(text, placed, block)
    return added(removed(text, placed), theme, block)


def removed(text: str, placed: Placed) -> str:
    """The text without the rule, and without its heading if nothing else is under it."""
    lines = text.split("\n")
    above, below = (
        "\n".join(lines[: placed.start]).rstrip(),
        "\n".join(lines[placed.end :]).lstrip(),
    )
    rest, _, heading = above.rpartition("\n")
    if heading.startswith("## ") and below[:3] in ("", "## "):
        return f"{rest}\n{below}"
    return replaced(text, placed, [])


def in_force(text: str, day: date) -> str:
    """The text as it holds on that day: a future rule gives way to its former one, if any."""
    for placed in reversed(parse(text)):
        rule = placed.rule
        if rule.begins_after(day) and rule.former:
            text = replaced(text, placed, render(Rule(rule.theme, rule.subject, rule.former.text)))
        elif rule.begins_after(day):
            text = removed(text, placed)
    return text


def added(text: str, theme: str, block: list[str]) -> str:
    """The text with the block at the end of its theme, which is created if need be."""
    theme = markdown.inline(theme) or "Divers"
    lines, read = text.rstrip("\n").split("\n"), markdown.lines(text.rstrip("\n"))
    headings = [number for number, line in enumerate(read) if line.startswith("##")]
    for start, end in zip(headings, [*headings[1:], len(lines)], strict=False):
        if normalised(read[start]) == normalised(theme):
            while not lines[end - 1].strip():
                end -= 1
            return "\n".join([*lines[:end], *block, *lines[end:], ""])
    return "\n".join([*lines, "", f"## {theme}", *block, ""])


def _read(theme: str, head: str, below: list[str]) -> Rule:
    fields, former = markdown.fields(below), None
    wrapped = [line.strip() for line in below if not _is_known_field(line)]
    statement = " ".join([head, *wrapped])
    named = _SUBJECT.match(statement)
    subject, text = named.groups() if named else ("", statement)
    for name, value in fields.items():
        if name.startswith("jusqu au"):
            former = Former(value, markdown.day(name))
    since = markdown.day(fields.get("depuis le") or fields.get("depuis", ""))
    return Rule(theme, subject, text, since, fields.get("motif", ""), grounds.read(fields), former)


def _is_known_field(line: str) -> bool:
    field = markdown.field(line)
    return bool(field and field[0].startswith(("depuis", "motif", "base", "confiance", "jusqu au")))
