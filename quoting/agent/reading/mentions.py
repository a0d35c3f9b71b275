"""Finding the owner's jobs, categories and hold phrases in a message."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import permutations
from typing import Literal, NamedTuple

from quoting.agent.reading import language
from quoting.agent.reading.text import Text
from quoting.catalogue.lexicon import Lexicon, respell, stem
from quoting.workshop.configuration import Configuration
from quoting.workshop.words import Phrase, singular, words

MAX_FILLERS = 3


class Subject(NamedTuple):
    # A "part" is the word that some labels start with; its key is that word.
    kind: Literal["job", "category", "part", "hold"]
    key: str


class Mention(NamedTuple):
    subject: Subject
    start: int
    end: int
    # A misspelt or derived word is enough to raise a doubt, but not to settle one.
    exact: bool

    def holds(self, other: "Mention") -> bool:
        return self.start <= other.start and other.end <= self.end


class Vocabulary:
    def __init__(self, config: Configuration, lexicon: Lexicon) -> None:
        self._heads = lexicon.heads - language.COMMON
        self._by_first_stem: dict[str, list[tuple[Subject, Phrase]]] = defaultdict(list)
        self._spellings: dict[str, set[str]] = defaultdict(set)  # by first letter
        self._stems: set[str] = set()

        self.category_names = lexicon.categories | config.category_names
        for key, name in self.category_names.items():
            described = config.categories.get(key)
            self._learn(Subject("category", key), name, *(described.keywords if described else ()))
        for job in config.job:
            self._learn(Subject("job", job.key), job.label, *job.keywords)
        for phrase in config.sending.hold_phrases:
            self._learn(Subject("hold", phrase), phrase)

    def mentions(self, text: Text) -> list[Mention]:
        """In reading order. The longer wins: « câble de dérailleur » names no derailleur."""
        stems = tuple(map(self._meaning, text.words))
        found = set(self._matches(text, stems))
        found -= {m for m in found if not m.exact and m._replace(exact=True) in found}
        by_place: dict[int, list[Mention]] = defaultdict(list)
        for mention in (mention for mention in found if mention.subject.kind != "hold"):
            for place in range(mention.start, mention.end):
                by_place[place].append(mention)
        found -= {
            inner
            for rivals in by_place.values()
            for inner, outer in permutations(rivals, 2)
            if outer.holds(inner) and not inner.holds(outer) and outer.exact >= inner.exact
        }
        for place, rivals in by_place.items():
            is_a_noun = any(m.subject.kind == "category" and m.start == place for m in rivals)
            if is_a_noun and text.preceding(place) in language.SUBJECTS:  # « quand je pédale »
                found -= set(rivals)
        found |= {
            Mention(Subject("part", word), place, place + 1, exact=True)
            for place, word in enumerate(text.singulars)
            if word in self._heads and place not in by_place
        }
        return sorted(found, key=lambda mention: (mention.start, mention.subject, mention.end))

    def _learn(self, subject: Subject, *phrases: str) -> None:
        for written in filter(None, map(words, phrases)):
            # « changer le pneu » is also « changer mon pneu ».
            inner = [word for word in written[1:-1] if word not in language.ARTICLES]
            phrase = (written[0], *inner, *written[1:][-1:])
            self._by_first_stem[stem(phrase[0])].append((subject, phrase))
            self._stems.update(map(stem, phrase))
            for word in phrase:
                self._spellings[word[0]].add(singular(word))

    def _meaning(self, word: str) -> str:
        bare = singular(word)
        if stem(word) in self._stems or len(bare) < 6 or word in language.COMMON:
            return stem(word)
        near = respell(bare, self._spellings.get(word[0], ()))
        if len(bare) == 6:  # one other letter often makes another word; two swapped rarely do
            near = [known for known in near if set(known) == set(bare)]
        return stem(min(near, default=word))

    def _matches(self, text: Text, stems: Phrase) -> Iterator[Mention]:
        for start, first in enumerate(stems):
            for subject, phrase in self._by_first_stem.get(first, ()):
                if places := _follow(text, stems, phrase, start):
                    said = [text.singulars[place] for place in places]
                    exact = said == [singular(word) for word in phrase]
                    yield Mention(subject, start, places[-1] + 1, exact)


def _follow(text: Text, stems: Phrase, phrase: Phrase, start: int) -> list[int] | None:
    """The places of the phrase's words, in order, in one sentence, with only fillers between."""
    places, end = [start], text.around(start, text.sentence).stop
    for word in phrase[1:]:
        for place in range(places[-1] + 1, min(places[-1] + 2 + MAX_FILLERS, end)):
            if stems[place] == stem(word):
                places.append(place)
                break
            if text.words[place] not in language.FILLERS:
                return None
        else:
            return None
    return places


@lru_cache(maxsize=4)
def vocabulary(config: Configuration, lexicon: Lexicon) -> Vocabulary:
    return Vocabulary(config, lexicon)
