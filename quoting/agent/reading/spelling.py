"""Which of the owner's words a customer's word may be, and how surely."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from enum import IntEnum
from functools import lru_cache

from rapidfuzz.distance import OSA

from quoting.agent.reading import language
from quoting.catalogue.lexicon import respell, stem
from quoting.workshop.words import singular

_SOUNDS = {"ph": "f", "sh": "ch", "qu|c(?![ehiy])": "k", "y": "i", r"(.)\1": r"\1", "e$": ""}
_ENDING = re.compile(r"(?<=....)(?:age|ation|ion|ement|er|ez|e)$")
_GLUED_ARTICLE = re.compile(r"^[lz](?=[aeiou].{4})")  # « lécran », and Creole nouns
SHORTEST_MISSPELT = 5  # letters; a shorter word is too easily another one


class Likeness(IntEnum):
    LOOSE = 0  # enough to raise a doubt, but not to settle one
    SURE = 1  # spelt by ear, with a slip of the finger, or as the verb of the same action
    EXACT = 2


class Speller:
    def __init__(self, known: Collection[str], things: Collection[str]) -> None:
        """Both in the singular. What derives from a thing's name is something else."""
        self._known, self._things = known, things
        self._by_key: dict[tuple[str, str], set[str]] = defaultdict(set)
        for word in known:
            self._by_key["sound", _sound(word)].add(word)
            self._by_key["initial", word[0]].add(word)
            if word not in things:
                self._by_key["stem", stem(word)].add(word)
                self._by_key["root", _ENDING.sub("", word)].add(word)
        self.meanings = lru_cache(maxsize=8192)(self._meanings)

    def _meanings(self, word: str) -> dict[str, Likeness]:
        bare = singular(word)
        found = [*self._relatives(bare), *self._synonyms(bare)]
        if bare in self._known:
            found.append((bare, Likeness.EXACT))
        elif len(bare) >= SHORTEST_MISSPELT and word not in language.EVERYDAY:
            found += self._corrections(bare)
        return dict(sorted(found, key=lambda meaning: meaning[1]))  # the surest stands

    def corrected(self, word: str) -> str:
        """The one known word that this surely is, or else itself."""
        sure = [known for known, likeness in self.meanings(word).items() if likeness]
        return sure[0] if len(sure) == 1 and singular(word) != sure[0] else word

    def _with(self, kind: str, key: str) -> Collection[str]:
        return self._by_key.get((kind, key), ())

    def _relatives(self, word: str) -> Iterator[tuple[str, Likeness]]:
        """« réviser » asks for a « révision »; « révisé » may be about the last one."""
        root = _ENDING.sub("", word)
        is_an_action = len(word) - len(root) > 1
        yield from ((known, Likeness.LOOSE) for known in self._with("stem", stem(word)))
        for known in self._with("root", root):
            yield known, Likeness.SURE if is_an_action else Likeness.LOOSE

    def _synonyms(self, word: str) -> Iterator[tuple[str, Likeness]]:
        for groups, likeness in (
            (language.SYNONYMS, Likeness.SURE),
            (language.NEAR_SYNONYMS, Likeness.LOOSE),
        ):
            for group in (group for group in groups if word in group):
                yield from ((known, likeness) for known in group if known in self._known)

    def _corrections(self, word: str) -> Iterator[tuple[str, Likeness]]:
        for heard in {word, _GLUED_ARTICLE.sub("", word)}:
            yield from ((known, Likeness.SURE) for known in self._with("sound", _sound(heard)))
        for known in respell(word, self._with("initial", word[0])):
            is_one_slip = OSA.distance(word, known) == 1
            if is_one_slip and sorted(word) == sorted(known):
                yield known, Likeness.SURE
            # Another ending makes another word: « connecter » is no « connecteur ».
            elif len(word) > 6 and word[-2:] == known[-2:]:
                yield known, Likeness.SURE if is_one_slip else Likeness.LOOSE


def _sound(word: str) -> str:
    for spelt, sound in _SOUNDS.items():
        word = re.sub(spelt, sound, word)
    without_mute_e = word[:1] + word[1:].replace("e", "")
    return without_mute_e if len(without_mute_e) >= SHORTEST_MISSPELT else word
