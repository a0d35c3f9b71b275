"""A mail forwarded in the text of another."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from quoting.mail import addresses
from quoting.mail.addresses import Address
from quoting.mail.openings import is_quoted, openings

_FORWARD_SUBJECT = re.compile(r"(\[[^\]]*\] ?)?\[?(fwd?|tr|transf\.?) ?:", re.IGNORECASE)


@dataclass(frozen=True)
class Inline:
    note: list[str]  # the lines of whoever forwards
    fields: dict[str, str]
    lines: list[str]

    def address(self, key: str) -> Address:
        # Outlook writes `Léa [mailto:lea@…]`, or `Léa <lea@…<mailto:lea@…>>`.
        value = re.sub(r"\[mailto:([^\]]*)\]", r"<\1>", self.fields.get(key, ""))
        return addresses.first_in(re.sub(r" ?<mailto:[^>]*>", "", value))


def inline(subject: str, lines: Sequence[str]) -> Inline | None:
    """The forwarded mail, if any.

    With Outlook and Orange, only the subject tells it from a reply.
    """
    opening = next(openings(lines), None)
    if not opening or not opening.fields:
        return None
    if not opening.says_forward and not _FORWARD_SUBJECT.match(subject):
        return None
    above, below = list(lines[: opening.start]), list(lines[opening.end :])
    if not is_quoted(lines[opening.end - 1]):
        return Inline(above, opening.fields, below)
    note = above + [line for line in below if not is_quoted(line)]
    inner = [line.lstrip()[1:].removeprefix(" ") for line in below if is_quoted(line)]
    return Inline(note, opening.fields, inner)
