"""Mail addresses: reading them from headers, and writing them in ASCII."""

import re
from dataclasses import dataclass
from email.utils import getaddresses

import idna

from quoting.mail.decoding import decode_words, one_line

MAX_NAME = 120
MAX_EMAIL = 254
_ATOM = r"[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+"
# Doubled and trailing dots are out of the standard, but some carriers gave them to people.
_LOCAL_PART = re.compile(rf"{_ATOM}(?:\.+{_ATOM})*\.*")
_SEPARATORS = re.compile(r"""[\s<>\[\](),;:"]+""")
_BRACKETED = re.compile(r"([^<>]*)<([^<>]*)>\s*")


@dataclass(frozen=True)
class Address:
    name: str
    email: str

    @property
    def local_part(self) -> str:
        return self.email.partition("@")[0]

    @property
    def domain(self) -> str:
        return self.email.partition("@")[2]


def in_ascii(email: str) -> str:
    """The address as SMTP takes it, or "" if it is not exactly one address."""
    local_part, _, domain = email.rpartition("@")
    # A reader would decode "=?" as an encoded word, which can hold anything.
    if len(email) > MAX_EMAIL or "=?" in email or not _LOCAL_PART.fullmatch(local_part):
        return ""
    try:
        domain = idna.encode(domain, uts46=True).decode()
    except UnicodeError:
        return ""
    return f"{local_part}@{domain}" if "." in domain and not domain.endswith(".") else ""


def all_in(header: str) -> list[Address]:
    """The valid addresses of a header."""
    try:
        pairs = getaddresses([header])
    except RecursionError:  # comments within comments
        pairs = []
    found = [_address(name, email) for name, email in pairs if in_ascii(email)]
    return found or [_address("", word) for word in _SEPARATORS.split(header) if in_ascii(word)]


def first_in(header: str) -> Address:
    # People leave commas and other addresses unquoted in their name.
    if (match := _BRACKETED.fullmatch(header)) and in_ascii(match[2].strip()):
        return _address(match[1].replace('\\"', '"'), match[2].strip())
    found = all_in(header) or all_in(decode_words(header))
    return found[0] if found else _address(header.partition("<")[0], "")


def _address(name: str, email: str) -> Address:
    return Address(one_line(decode_words(name), MAX_NAME).strip("\"' "), email.lower())
