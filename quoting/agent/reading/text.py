"""The customer's messages as one run of words, with the pauses between them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

from quoting.agent.reading import language
from quoting.agent.reading.dialects import STANDARD
from quoting.catalogue.fit import with_plus
from quoting.workshop.words import WORD, Phrase, as_word, fold, singular, words

_SENTENCE_END = re.compile(r"[.!?]|\n\s*\n")
_PAUSE = re.compile(r"[,;()\n]|\s-\s")
_LIST_MARK = re.compile(r"\+|\n\s*[-*]")
NEARBY = 12  # words


class Text:
    """Each word has the number of its message, its sentence, its clause and its segment.

    A clause ends at a comma or at « mais ». A segment also ends at « et », so that it usually
    speaks of one thing.
    """

    def __init__(self, messages: Sequence[str]) -> None:
        found: list[str] = []
        self.message: list[int] = []
        self.sentence: list[int] = []
        self.clause: list[int] = []
        self.segment: list[int] = []
        self.list_items: set[int] = set()  # the places that follow a bullet or a plus sign
        self.glued: set[int] = set()  # the places with no space before, as the 52 of `A52`
        sentence = clause = segment = 0
        for number, message in enumerate(messages):
            for gap, word in _words_and_gaps(fold(with_plus(message))):
                new_sentence = bool(_SENTENCE_END.search(gap))
                new_clause = new_sentence or bool(_PAUSE.search(gap)) or word in language.CONTRASTS
                sentence += new_sentence
                clause += new_clause
                segment += new_clause or word in language.CONJUNCTIONS or "+" in gap
                if _LIST_MARK.search(gap):
                    self.list_items.add(len(found))
                if not gap:
                    self.glued.add(len(found))
                found.append(word)
                self.message.append(number)
                self.sentence.append(sentence)
                self.clause.append(clause)
                self.segment.append(segment)
        self.written: Phrase = tuple(found)
        self.words: Phrase = tuple(map(_standard, ["", *found], found))
        self.singulars: Phrase = tuple(map(singular, found))
        self.joined = " ".join(self.words)

    def at(self, place: int) -> str:
        return self.words[place] if 0 <= place < len(self.words) else ""

    def following(self, place: int) -> str:
        """The next word, unless a pause comes first."""
        return self._in_the_clause_of(place, place + 1)

    def preceding(self, place: int) -> str:
        return self._in_the_clause_of(place, place - 1)

    def _in_the_clause_of(self, place: int, other: int) -> str:
        word = self.at(other)
        return word if word and self.clause[other] == self.clause[place] else ""

    def before(self, start: int) -> str:
        """The words just before this place, in its segment."""
        return self.say(max(self.around(start, self.segment).start, start - NEARBY), start)

    def after(self, end: int) -> str:
        """The words from this place on, in the segment of the word before."""
        return self.say(end, min(self.around(end - 1, self.segment).stop, end + NEARBY))

    def around(self, place: int, level: list[int]) -> range:
        """The places of the clause, segment or sentence that holds this one."""
        return range(bisect_left(level, level[place]), bisect_right(level, level[place]))

    def say(self, start: int, end: int) -> str:
        return " ".join(self.words[start:end])

    def quote(self, start: int, end: int) -> str:
        """In the customer's own spelling."""
        return " ".join(self.written[start:end])

    def segment_of(self, place: int) -> str:
        return f"{self.before(place)} {self.words[place]} {self.after(place + 1)}".strip()

    def sentence_of(self, place: int) -> str:
        sentence = self.around(place, self.sentence)
        return self.say(sentence.start, sentence.stop)

    def locate(self, quotation: str) -> list[range]:
        """Where these very words stand, whatever their case, accents or punctuation."""
        wanted = words(with_plus(quotation))
        return [
            range(start, start + len(wanted))
            for start in range(len(self.words) if wanted else 0)
            if self.written[start : start + len(wanted)] == wanted
        ]


def _standard(before: str, word: str) -> str:
    is_english = word == "dont" and before in {"", "please", *language.ENGLISH_SUBJECTS}
    return "not" if is_english else STANDARD.get(word, word)


def _words_and_gaps(folded: str) -> Iterator[tuple[str, str]]:
    matches = list(WORD.finditer(folded))
    if matches:
        yield ".", as_word(matches[0][0])
    for before, match in pairwise(matches):
        gap = folded[before.end() : match.start()]
        inside_a_number = gap in (".", ",") and before[0].isdigit() and match[0].isdigit()
        yield "" if inside_a_number else gap, as_word(match[0])
