"""Message ids."""

import re

# Printable ASCII without brackets.
BRACKETED = r"<[!-;=?-~]{1,250}>"
MAX_IDS = 50
_WELL_FORMED = re.compile(r"<[\w!#$%&'*+/=?^`{|}~.-]+@[\w!#$%&'*+/=?^`{|}~.:\[\]-]+>", re.ASCII)


def all_in(header: str) -> list[str]:
    """The ids in a header.

    Some clients fold a line within an id, and some leave out the brackets.
    """
    found = re.findall(BRACKETED, "".join(header.split()))
    return found or [f"<{word}>" for word in header.split() if is_well_formed(f"<{word}>")]


def is_well_formed(message_id: str) -> bool:
    is_plain = len(message_id) <= 252 and "=?" not in message_id
    return is_plain and bool(_WELL_FORMED.fullmatch(message_id))
