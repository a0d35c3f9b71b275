"""Searching the memory: by its words always, and by meaning where an index has been built."""

from collections.abc import Sequence
from functools import lru_cache

from brain import index
from brain.documents import layout
from brain.index import Embed, Hit
from brain.snapshot import Snapshot
from quoting.audit.log import audited
from quoting.memory import published
from quoting.memory.models import SemanticIndex

__all__ = ["Hit", "rebuild", "search"]


def search(query: str, embed: Embed | None = None, model: str = "") -> Sequence[Hit]:
    current = _by_words(published.whole().commit)
    if embed and (stored := SemanticIndex.objects.filter(model=model).first()):
        current = current.with_vectors_of(index.loads(stored.content))
    return current.search(query, embed)


def rebuild(embed: Embed, model: str) -> None:
    """Build and store the semantic index, without the daily logs, which are only lists of keys."""
    whole = published.whole()
    files = {path: text for path, text in whole.files.items() if not layout.is_log(path)}
    content = index.dumps(index.build(Snapshot(whole.commit, files), embed))
    with audited():
        SemanticIndex.objects.all().delete()
        SemanticIndex.objects.create(model=model, content=content)


@lru_cache(maxsize=1)
def _by_words(commit: str) -> index.Index:
    return index.build(published.whole())
