"""Searching the memory. The index holds nothing that a snapshot cannot give again."""

import base64
import json
import math
import operator
import sqlite3
import struct
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import astuple, dataclass, replace
from functools import cached_property

from brain.documents import layout, logs, markdown, rules
from brain.snapshot import Snapshot
from brain.words import stems

Vector = tuple[float, ...]
Embed = Callable[[Sequence[str]], Sequence[Sequence[float]]]

MAX_HITS = 10
_BATCH = 8  # a vector in JSON can take 100 kB, and a reply has a limit
_EMBEDDED_LENGTH = 1000


@dataclass(frozen=True)
class Passage:
    path: str
    text: str


@dataclass(frozen=True)
class Hit:
    passage: Passage
    score: float  # BM25 scaled to at most 1, plus the cosine if the search was semantic


@dataclass(frozen=True)
class Index:
    commit: str
    passages: tuple[Passage, ...]
    vectors: tuple[Vector, ...] = ()

    def with_vectors_of(self, earlier: "Index") -> "Index":
        """This index with an earlier one's vectors. New passages are found by their words only."""
        if not earlier.vectors:
            return self
        known = dict(zip(earlier.passages, earlier.vectors, strict=True))
        blank = (0.0,) * len(earlier.vectors[0])
        return replace(self, vectors=tuple(known.get(each, blank) for each in self.passages))

    def search(self, query: str, embed: Embed | None = None) -> list[Hit]:
        """The best passages by full text plus embeddings, which alone miss half of the matches."""
        scores = self._full_text_scores(query)
        asked = _embedded([query], embed)[0] if embed and self.vectors else ()
        if asked and len(asked) == len(self.vectors[0]):  # the host may have changed its model
            cosines = (sum(map(operator.mul, asked, vector)) for vector in self.vectors)
            scores = list(map(operator.add, scores, cosines))
        hits = [hit for hit in map(Hit, self.passages, scores) if hit.score > 0]
        return sorted(hits, key=lambda hit: -hit.score)[:MAX_HITS]

    @cached_property
    def _stemmed(self) -> list[str]:
        return [" ".join(stems(passage.text)) for passage in self.passages]

    def _full_text_scores(self, query: str) -> list[float]:
        any_word = " OR ".join(f'"{word}"' for word in set(stems(query)) if word.isalnum()) or '""'
        with closing(sqlite3.connect(":memory:")) as db:
            db.execute("CREATE VIRTUAL TABLE p USING fts5(stems)")
            db.executemany("INSERT INTO p (rowid, stems) VALUES (?, ?)", enumerate(self._stemmed))
            found = dict(db.execute("SELECT rowid, -bm25(p) FROM p WHERE p MATCH ?", [any_word]))
        best = max(found.values(), default=1)
        return [found.get(n, 0) / best for n in range(len(self.passages))]


def build(snapshot: Snapshot, embed: Embed | None = None) -> Index:
    passages = tuple(
        Passage(path, text)
        for path in sorted(snapshot.files)
        for text in _texts(snapshot, path)
        if text
    )
    vectors = _embedded([passage.text for passage in passages], embed) if embed else []
    return Index(snapshot.commit, passages, tuple(vectors))


def dumps(index: Index) -> str:
    # Half precision is plenty for ranking, and a tenth of the size of decimal JSON.
    packed = (struct.pack(f"<{len(vector)}e", *vector) for vector in index.vectors)
    vectors = [base64.b64encode(data).decode() for data in packed]
    return json.dumps([index.commit, [astuple(passage) for passage in index.passages], vectors])


def loads(text: str) -> Index:
    commit, passages, vectors = json.loads(text)
    unpacked = (struct.unpack(f"<{len(d) // 2}e", d) for d in map(base64.b64decode, vectors))
    return Index(commit, tuple(Passage(*passage) for passage in passages), tuple(unpacked))


def _texts(snapshot: Snapshot, path: str) -> Iterator[str]:
    text = snapshot.files[path]
    if path in layout.RULE_FILES:
        yield from (f"{p.rule.theme}. {p.rule.statement}".lstrip(". ") for p in rules.parse(text))
    elif lesson := snapshot.lessons.get(path):
        if not lesson.replacement:
            yield " ".join([f"{lesson.title}.", lesson.text, ", ".join(lesson.phrases)]).strip()
    elif layout.is_log(path):
        yield "\n".join(dict.fromkeys(line for entry in logs.parse(text) for line in entry.lines))
    elif path not in (layout.SERVICE, layout.CURATION):
        yield markdown.visible(text)


def _embedded(texts: list[str], embed: Embed) -> list[Vector]:
    vectors = []
    for start in range(0, len(texts), _BATCH):
        batch = [text[:_EMBEDDED_LENGTH] for text in texts[start : start + _BATCH]]
        for _, vector in zip(batch, embed(batch), strict=True):
            length = math.hypot(*vector) or 1.0
            vectors.append(tuple(value / length for value in vector))
    return vectors
