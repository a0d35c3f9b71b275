"""Bytes as a tree of MIME parts, within limits.

The `email` package's modern policy raises on many real headers and is very slow on some, so values
are kept raw and decoded on demand.
"""

import re
from codecs import BOM_UTF8
from email.message import Message
from email.parser import BytesParser
from email.policy import Compat32
from itertools import count
from typing import Any, cast

from django.utils.translation import gettext as _

from quoting.mail.decoding import decode, decode_raw, decode_words
from quoting.workshop.errors import Refused

MAX_MEGABYTES = 30
MAX_BYTES = MAX_MEGABYTES * 1024 * 1024
MAX_LINES = 600_000  # the largest mail, in base64, has about 410,000
MAX_PARTS = 300
MAX_NESTING = 15
MAX_FIELDS = 1000
_MAX_FIELD = 8000
_MAX_CONTENT_FIELD = 2000  # parameters are parsed in quadratic time

_USUAL_FIELDS = "from sender to subject date message-id received return-path".split()
_KNOWN_FIELD = re.compile(
    rf"({'|'.join(_USUAL_FIELDS)}|cc|reply-to|content-[a-z-]+)[ \t]*:".encode(), re.IGNORECASE
)
_FIELD_OR_FOLD = re.compile(rb"[!-9;-~]+:|[ \t]|From ")
_END_OF_HEAD = re.compile(rb"\n\r?\n|\r\r|\Z")


class Unreadable(Refused):
    """The bytes are no mail, or a mail past the limits."""


class Part(Message):
    depth = 0

    def attach(self, payload: Any) -> None:
        if self.depth >= MAX_NESTING:
            raise Unreadable(_("The mail's parts are nested more than %d deep.") % MAX_NESTING)
        payload.depth = self.depth + 1
        super().attach(payload)

    def set_raw(self, name: str, value: str) -> None:
        if len(self) >= MAX_FIELDS:
            raise Unreadable(_("The mail has more than %d header fields.") % MAX_FIELDS)
        is_content = name.lower().startswith("content-")
        super().set_raw(name, value[:_MAX_CONTENT_FIELD] if is_content else value)

    def get_content_maintype(self) -> str:
        """Has the parser leave an attached mail as bytes, which it could not rebuild exactly."""
        maintype = super().get_content_maintype()
        return "application" if maintype == "message" else maintype

    def get_param(self, *args: Any, **options: Any) -> Any:
        try:
            return super().get_param(*args, **options)
        except (TypeError, ValueError):  # RFC 2231 sections that are wrongly numbered
            return super().get_param(*args, **options | {"header": ""})

    def field(self, name: str) -> str:
        """The header's value, with its encoded words left as they are."""
        return decode_raw(self.get(name, "")[:_MAX_FIELD])

    def field_end(self, name: str) -> str:
        """The value's end, if it is too long: References has the nearest mail last."""
        return decode_raw(self.get(name, "")[-_MAX_FIELD:])

    def fields(self, name: str) -> str:
        return decode_raw(", ".join(self.get_all(name, []))[:_MAX_FIELD])

    def parameter(self, name: str, header: str = "content-type") -> str:
        value = self.get_param(name, header=header) or ""
        if isinstance(value, tuple):
            return decode(value[2].encode("latin-1", "surrogateescape"), value[0])
        return decode_words(decode_raw(value))

    @property
    def children(self) -> list["Part"]:
        return cast(list[Part], self.get_payload()) if self.is_multipart() else []

    @property
    def content(self) -> bytes:
        return cast(bytes | None, self.get_payload(decode=True)) or b""


class _RawValues(Compat32):
    def header_fetch_parse(self, name: str, value: str) -> str:
        return value.replace("\r", "").replace("\n", "").strip()


def parse(raw: bytes) -> Part:
    _check_size(raw)
    made = count()

    def new_part(policy: Any = None) -> Part:
        if next(made) > MAX_PARTS:
            raise Unreadable(_("The mail has more than %d parts.") % MAX_PARTS)
        return Part(policy)

    parser = BytesParser(new_part, policy=cast(Any, _RawValues()))
    mail: Part = parser.parsebytes(_repair_headers(raw.removeprefix(BOM_UTF8).lstrip()))
    if not any(name in mail for name in _USUAL_FIELDS):
        raise Unreadable(_("This is not a mail: it has no sender, recipient, subject or date."))
    return mail


def too_large() -> str:
    return _("The mail is larger than the limit of %d MB.") % MAX_MEGABYTES


def _check_size(raw: bytes) -> None:
    if len(raw) > MAX_BYTES:
        raise Unreadable(too_large())
    if raw.count(b"\n") + raw.count(b"\r") - raw.count(b"\r\n") > MAX_LINES:
        raise Unreadable(_("The mail has more than %d lines.") % MAX_LINES)


def _repair_headers(raw: bytes) -> bytes:
    """Repair a badly folded line or a `From :`, which the parser takes for the body."""
    end = cast(re.Match[bytes], _END_OF_HEAD.search(raw, 0, 256 * 1024)).start()
    lines = raw[:end].splitlines(keepends=True)
    last = max((at for at, line in enumerate(lines) if _KNOWN_FIELD.match(line)), default=-1)
    for at, line in enumerate(lines[: last + 1]):
        if field := _KNOWN_FIELD.match(line):
            lines[at] = field[1] + b":" + line[field.end() :]
        elif not _FIELD_OR_FOLD.match(line):
            lines[at] = b" " + line
    return b"".join(lines) + raw[end:]
