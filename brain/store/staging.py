"""Git's index. No commit is made from it: it is kept so that the owner's `git status` is true."""

from pathlib import Path

from dulwich.index import Index, IndexEntry
from dulwich.objects import ObjectID
from dulwich.repo import Repo

from brain.store import objects


def rebuild_if_unreadable(repo: Repo, head: ObjectID | None) -> None:
    """Rebuild an index that is lost or cannot be read, as `git reset` would."""
    if not _is_readable(repo):
        index = Index(repo.index_path(), read=False)
        for path, blob in objects.tree_of(repo, head).items():
            index[path.encode()] = _entry(blob)
        index.write()


def staged(repo: Repo) -> objects.Tree:
    entries = repo.open_index().items()
    return {
        path.decode(errors="replace"): entry.sha
        for path, entry in entries
        if isinstance(entry, IndexEntry)  # a conflict has several
    }


def follow(repo: Repo, before: ObjectID | None, after: ObjectID) -> None:
    """Update the index from one commit to the next, leaving whatever was staged by hand."""
    index = repo.open_index()
    blobs = {path: getattr(entry, "sha", entry) for path, entry in index.items()}
    for path, old, new in objects.changes(repo, before, after):
        if blobs.get(path) != old:
            continue
        if new:
            index[path] = _entry(new)
        else:
            del index[path]
    index.write()


def _is_readable(repo: Repo) -> bool:
    try:
        repo.open_index()
    except OSError:  # the disk's fault, not the file's
        raise
    except Exception:  # dulwich fails in many ways on a split, sparse or damaged index
        return False
    return Path(repo.index_path()).exists()


def _entry(blob: ObjectID) -> IndexEntry:
    """An index entry without a size or a time, so that git compares the contents."""
    return IndexEntry(0, 0, 0, 0, objects.FILE_MODE, 0, 0, 0, blob)
