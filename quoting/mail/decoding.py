"""Bytes and header values as text that any database can store."""

import codecs
import re
import unicodedata
from email.errors import HeaderParseError
from email.header import decode_header

import webencodings

from plaintext import single_spaced

# Where mail departs from the browsers' table of labels.
_MAIL_ENCODINGS = {
    label: webencodings.Encoding(codec, codecs.lookup(codec))
    for codec, labels in {
        # Senders put "us-ascii" on UTF-8, and browsers would give no text at all for the last four.
        "utf-8": "us-ascii ascii x-user-defined hz-gb-2312 iso-2022-cn iso-2022-cn-ext replacement",
        # Browsers dropped these as unsafe in a page. Mail servers still write them.
        "utf-7": "utf-7 unicode-1-1-utf-7",
        "iso2022-kr": "iso-2022-kr csiso2022kr",
    }.items()
    for label in labels.split()
}
_LINE_BREAK = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")
# Controls, lone surrogates, and the marks that hide text or turn it around.
_UNWANTED = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffc]"
)
_ENCODED_WORD = r"=\?[!->@-~]{1,40}\?[bBqQ]\?[ ->@-~]*\?="
_ENCODED_WORDS = re.compile(rf"{_ENCODED_WORD}(?:\s*{_ENCODED_WORD})*")


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("windows-1252", _as_windows_1252)


def decode(content: bytes, label: str | None = None) -> str:
    """Decode by the label if it is known, else as UTF-8. A wrong byte is read as Windows-1252."""
    label = storable(label or "").partition("*")[0].strip().lower()  # `*fr` is a language
    encoding = _MAIL_ENCODINGS.get(label) or webencodings.lookup(label) or webencodings.UTF8
    return storable(webencodings.decode(content, encoding, errors="windows-1252")[0])


def storable(text: str) -> str:
    return _UNWANTED.sub("", _LINE_BREAK.sub("\n", text))


def one_line(text: str, limit: int) -> str:
    return unicodedata.normalize("NFC", single_spaced(storable(text))[:limit])[:limit].rstrip()


def decode_raw(value: str) -> str:
    """Decode the 8-bit bytes of a header, which the parser leaves as surrogates."""
    return decode(value.encode("utf-8", "surrogateescape"))


def decode_words(value: str) -> str:
    """Decode RFC 2047 words, neighbours together, since senders split a character between two."""
    return _ENCODED_WORDS.sub(_decode_run, value)


def _decode_run(run: re.Match[str]) -> str:
    try:
        chunks = decode_header(run[0])
    except HeaderParseError:
        return run[0]
    return "".join(
        chunk if isinstance(chunk, str) else decode(chunk, label) for chunk, label in chunks
    )
