"""HTML as text, with quotations marked `>` as in plain mail.

html2text escapes the customer's words as Markdown, and inscriptis does not mark quotations.
"""

import re
from collections.abc import Mapping
from typing import Any, cast

from django.utils.translation import gettext as _
from lxml import etree

from plaintext import single_spaced
from quoting.mail.parsing import Unreadable

_UNSEEN = {"script", "style", "title", "template"}
_PARAGRAPHS = {"p", "h1", "h2", "h3", "h4", "h5", "h6", "table", "ul", "ol", "hr"}
_BLOCKS = _PARAGRAPHS | set(
    "div blockquote pre li tr dt dd address section article header footer center form".split()
)
_HIDDEN = re.compile(r"display: ?none", re.IGNORECASE)
# Gmail's "indent" button makes a blockquote without its bar.
_NO_BAR = re.compile(r"border: ?none(?!.*border-left)", re.IGNORECASE)
_MAX_MARKS = 10
MAX_DEPTH = 2000  # each stray closing tag is looked for among all the open ones
_CHUNK = 32 * 1024


def as_text(html: str) -> str:
    writer = _Writer()
    # Events rather than a tree, which libxml2 silently cuts when it is deep.
    parser = etree.HTMLParser(target=cast(Any, writer), encoding="utf-8", huge_tree=True)
    for at in range(0, len(html), _CHUNK):  # so that a refusal stops the parser
        parser.feed(html[at : at + _CHUNK].encode())
    parser.feed(b" ")  # it fails on an empty document
    parser.close()
    return "\n".join(writer.lines)


class _Writer:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.pending: list[str] = []
        self.roles: list[str] = []
        self.open = {"unseen": 0, "quote": 0, "pre": 0, "": 0}

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self.roles) > MAX_DEPTH:
            raise Unreadable(_("The mail's HTML is nested more than %d deep.") % MAX_DEPTH)
        if tag in _BLOCKS or tag == "br":
            self._end_line(even_if_empty=tag == "br")
        elif tag in ("td", "th"):
            self.pending.append(" ")
        self.roles.append(role := _role(tag, attributes.get("style", "")[:500]))
        self.open[role] += 1

    def end(self, tag: str) -> None:
        if tag in _BLOCKS:
            self._end_line()
        if tag in _PARAGRAPHS:
            self._end_line(even_if_empty=True)
        if self.roles:
            self.open[self.roles.pop()] -= 1

    def data(self, text: str) -> None:
        if not self.open["unseen"]:
            self.pending.append(text)

    def close(self) -> None:
        self._end_line()

    def _end_line(self, even_if_empty: bool = False) -> None:
        text, self.pending = "".join(self.pending), []
        if text.strip() or even_if_empty:
            marks = "> " * min(self.open["quote"], _MAX_MARKS)
            lines = text.split("\n") if self.open["pre"] else [text]
            self.lines += [marks + single_spaced(line) for line in lines]


def _role(tag: str, style: str) -> str:
    if tag in _UNSEEN or _HIDDEN.search(style):
        return "unseen"
    if tag == "blockquote" and not _NO_BAR.search(style):
        return "quote"
    return "pre" if tag == "pre" or "pre-wrap" in style or "pre-line" in style else ""
