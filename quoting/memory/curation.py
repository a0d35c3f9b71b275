"""Tidying the memory. Falling due only tells the owner, and a draft changes nothing."""

import hashlib
from collections.abc import Callable, Mapping
from datetime import date
from functools import partial

from django.utils.translation import gettext as _
from pydantic import TypeAdapter

from brain.curation import drafts, due
from brain.curation.drafts import Draft
from brain.curation.due import Standing
from brain.documents import layout, markdown
from quoting.memory import daily, privacy, problems, published, writing
from quoting.memory.models import Publication
from quoting.workshop.configuration import Configuration
from quoting.workshop.errors import Refused

__all__ = ["Draft", "Standing"]

_DRAFT = TypeAdapter(Draft)


def standing(today: date) -> Standing:
    return due.standing(published.whole(), today)


def prepare(config: Configuration, rewrite: Callable[[str], str] | None = None) -> None:
    """Draft a curation and store it for the owner.

    `rewrite` lets a model word MEMORY.md again. Its text meets the same gate as any other.
    """
    propose = partial(_rewritten, rewrite) if rewrite else None
    snapshot, gate = published.whole(), privacy.gate(config)
    draft = drafts.draft(snapshot, config.today(), gate, propose)
    Publication.objects.update(draft=_DRAFT.dump_python(draft, mode="json"))


def pending() -> Draft | None:
    stored = Publication.objects.values_list("draft", flat=True).first()
    return _DRAFT.validate_python(stored) if stored else None


def mark(draft: Draft) -> str:
    """A digest that identifies the draft that was on the screen."""
    return hashlib.sha256(_DRAFT.dump_json(draft)).hexdigest()


def texts(draft: Draft) -> dict[str, str]:
    """What the owner may edit before approving."""
    memory = published.whole().files.get(layout.MEMORY, "")
    return {layout.MEMORY: memory} | {diff.path: diff.after or "" for diff in draft.diffs}


def why_set_aside(draft: Draft) -> str:
    return problems.all_in_words(draft.set_aside)


def open_enquiries(draft: Draft) -> list[int]:
    return [number for thread in draft.threads if (number := daily.enquiry_of(thread.name))]


def approve(
    seen: str, edits: Mapping[str, str], actor: str, then: Callable[[Draft], None] | None = None
) -> None:
    """Apply the draft whose digest is `seen`, with `edits`. `then` shares the transaction."""
    draft = _as_seen(seen)

    def close() -> None:
        Publication.objects.update(draft=None, told_of_curation=False)
        if then:
            then(draft)

    writing.decide(drafts.approve(draft, edits), actor, check=partial(_as_seen, seen), then=close)


def reject(seen: str, actor: str) -> None:
    close = partial(Publication.objects.update, draft=None)
    writing.decide(drafts.reject, actor, check=partial(_as_seen, seen), then=close)


def _rewritten(rewrite: Callable[[str], str], files: Mapping[str, str]) -> dict[str, str]:
    """MEMORY.md after `rewrite`. The owner's comments are kept from it, and put back after."""
    text = files[layout.MEMORY]
    rewritten = rewrite(markdown.visible(text)).strip()
    return {layout.MEMORY: "\n".join((rewritten, *markdown.comments(text), ""))}


def _as_seen(seen: str) -> Draft:
    draft = pending()
    if draft is None or mark(draft) != seen:
        raise Refused(_("The memory has changed in the meantime."))
    return draft
