"""Bytes and header values as text that any database can store."""

import re
import unicodedata
from email.errors import HeaderParseError
from email.header import decode_header

import webencodings

# Browsers read the first two as Windows-1252, but in mail they mostly stand on unlabelled UTF-8.
_EMPTY_LABELS = {"us-ascii", "ascii", "x-user-defined"}
# Browsers dropped these as unsafe in a page. Mail servers still write them.
_MAIL_CODECS = {"utf-7": "utf-7", "unicode-1-1-utf-7": "utf-7", "iso-2022-kr": "iso2022-kr"}
_LINE_BREAK = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")
# Controls, lone surrogates, and the marks that hide text or turn it around.
_UNWANTED = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffc]"
)
_ENCODED_WORD = r"=\?[!->@-~]{1,40}\?[bBqQ]\?[ ->@-~]*\?="
_ENCODED_WORDS = re.compile(rf"{_ENCODED_WORD}(?:\s*{_ENCODED_WORD})*")


def decode(content: bytes, label: str | None = None) -> str:
    label = storable(label or "").partition("*")[0].strip().lower()
    if label in _MAIL_CODECS:
        return storable(content.decode(_MAIL_CODECS[label], "replace"))
    encoding = None if label in _EMPTY_LABELS else webencodings.lookup(label)
    if encoding is None or encoding.name in ("utf-8", "replacement"):
        label = "utf-8" if _is_utf8(content) else "windows-1252"
    return storable(webencodings.decode(content, label)[0])


def _is_utf8(content: bytes) -> bool:
    """True also of UTF-8 with a damaged character."""
    text = content.decode("utf-8", "replace")
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return 2 * text.count("\ufffd") <= beyond_ascii


def storable(text: str) -> str:
    return _UNWANTED.sub("", _LINE_BREAK.sub("\n", text))


def one_line(text: str, limit: int) -> str:
    return unicodedata.normalize("NFC", " ".join(storable(text).split())[:limit])[:limit].rstrip()


def decode_raw(value: str) -> str:
    """The parser leaves a header's 8-bit bytes as surrogates."""
    return decode(value.encode("utf-8", "surrogateescape"))


def decode_words(value: str) -> str:
    """RFC 2047. Neighbours are decoded together, since senders split a character between two."""
    return _ENCODED_WORDS.sub(_decode_run, value)


def _decode_run(run: re.Match[str]) -> str:
    try:
        chunks = decode_header(run[0])
    except HeaderParseError:
        return run[0]
    return "".join(
        chunk if isinstance(chunk, str) else decode(chunk, label) for chunk, label in chunks
    )
