"""The fit that a customer states. A date, a price or a weight is not one."""

from collections.abc import Iterator, Sequence

from quoting.agent.reading import language
from quoting.agent.reading.text import Text
from quoting.catalogue.fit import FitMatch, FitReader
from quoting.workshop.sections import Fit
from quoting.workshop.words import Phrase, words


class StatedFit:
    def __init__(self, text: Text, fits: FitReader, asked: Sequence[Sequence[Fit]]) -> None:
        """`asked` holds, for each message, the fits that it answers."""
        self._text = text
        figures = tuple(map(self._as_figure, range(len(text.words))))
        self.matches = list(filter(self._is_meant, fits.find(figures)))
        self.unlisted = list(filter(self._is_meant, fits.unlisted(figures)))
        taken = {place for match in self.matches for place in range(match.start, match.end)}
        self.matches += [
            match
            for number, questions in enumerate(asked)
            for fit in questions
            for match in self._bare_answers(fit, figures)
            if text.message[match.start] == number and match.start not in taken
        ]

    def _as_figure(self, place: int) -> str:
        """« neuf vitesses » is 9 speeds, and « un vélo neuf, vitesses au guidon » is not."""
        word = self._text.words[place]
        if word == "neuf" and not self._text.following(place) and self._text.preceding(place):
            return word
        return str(language.NUMBERS.get(word, word))

    def _is_meant(self, match: FitMatch) -> bool:
        text, last = self._text, match.end - 1
        if text.sentence[match.start] != text.sentence[last]:
            return False
        is_a_measure = text.words[last].isdigit() and text.following(last) in language.NEVER_A_FIT
        is_a_date = text.preceding(match.start) == "le" and all(
            map(str.isdigit, text.words[match.start : match.end])
        )
        return not (is_a_measure or is_a_date)

    def _bare_answers(self, fit: Fit, figures: Phrase) -> Iterator[FitMatch]:
        """Asked how many speeds, people answer « 9 », or « il y en a 9 »."""
        text = self._text
        for value in fit.values:
            wanted = words(value)
            for start in range(len(figures)):
                end = start + len(wanted)
                if figures[start:end] != wanted:
                    continue
                segment = text.around(start, text.segment)
                rest = text.words[segment.start : start] + text.words[end : segment.stop]
                if language.AROUND_AN_ANSWER.issuperset(rest):
                    yield FitMatch(fit.key, value, start, end)
