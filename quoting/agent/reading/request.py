"""A customer's request, read once."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from quoting.agent.reading import counts, language
from quoting.agent.reading.mentions import Mention, Subject, vocabulary
from quoting.agent.reading.text import Text
from quoting.catalogue.catalogue import Catalogue
from quoting.catalogue.fit import FitMatch, Stated
from quoting.workshop.sections import Fit
from quoting.workshop.words import words


@dataclass(frozen=True, slots=True)
class Said:
    text: str
    in_answer_to: tuple[str, ...] = ()  # the keys of our questions


@dataclass(frozen=True, slots=True)
class Conversation:
    messages: Sequence[Said]
    names: Sequence[str] = ()  # the customer's, masked wherever they appear
    photos: int = 0
    recent_quote: str = ""  # its number, if the same customer has one

    @property
    def rounds(self) -> int:
        return sum(bool(said.in_answer_to) for said in self.messages)

    @property
    def asked(self) -> set[str]:
        return {key for said in self.messages for key in said.in_answer_to}


class Request:
    def __init__(self, conversation: Conversation, catalogue: Catalogue) -> None:
        self.conversation = conversation
        self.text = text = Text([said.text for said in conversation.messages])
        known = vocabulary(catalogue.config, catalogue.shelf.lexicon)
        self.category_names = known.category_names
        found = known.mentions(text)
        self.mentions = [mention for mention in found if mention.subject.kind != "hold"]
        self.hold_phrases = sorted({m.subject.key for m in found if m.subject.kind == "hold"})

        figures = tuple(map(self._as_figure, range(len(text.words))))
        self.fit_matches = [m for m in catalogue.fits.find(figures) if self._in_one_sentence(m)]
        self.fit_matches += self._bare_answers(catalogue.config.fits, figures)
        self.unlisted = [m for m in catalogue.fits.unlisted(figures) if self._in_one_sentence(m)]
        self.stated: Stated = {}
        for match in self.fit_matches:
            self.stated.setdefault(match.fit, set()).add(match.value)

        in_a_fit = _places(self.fit_matches + self.unlisted)
        self._counts = counts.find_counts(text, self.mentions, in_a_fit)
        numbers = {count.place for count in self._counts if isinstance(count.value, int)}
        self._explained = _places(self.fit_matches) | _places(self.mentions) | numbers

    def about(self, subjects: Collection[Subject]) -> list[Mention]:
        return [mention for mention in self.mentions if mention.subject in subjects]

    def counts_for(self, mentions: Collection[Mention]) -> set[int]:
        return counts.stated_for(self._counts, mentions)

    def details_for(self, mentions: Collection[Mention]) -> set[str]:
        """The words that may tell one part from another, less those said of something else."""
        segment = self.text.segment
        elsewhere = {segment[m.start] for m in self.mentions} - {segment[m.start] for m in mentions}
        return {
            word
            for place, word in enumerate(self.text.words)
            if place not in self._explained
            and segment[place] not in elsewhere
            and word not in language.COMMON
            and (len(word) > 2 or word.isdigit())
            and self.text.at(place + 1) not in language.MONEY_OR_DISTANCE
        }

    def beside(self, mention: Mention | FitMatch) -> set[str]:
        """The words of its segment."""
        return set(" ".join(self._before_and_after(mention)).split())

    def declines(self, mention: Mention | FitMatch) -> bool:
        before, after = self._before_and_after(mention)
        return bool(language.DECLINED_BEFORE.search(before) or language.DECLINED_AFTER.match(after))

    def wants_second_hand(self, mentions: Collection[Mention]) -> bool:
        """Said of the part itself: « un vélo d'occasion » asks for no used part."""
        return any(
            language.SECOND_HAND_BEFORE.search(before) or language.SECOND_HAND_AFTER.match(after)
            for before, after in map(self._before_and_after, mentions)
        )

    def _before_and_after(self, span: Mention | FitMatch) -> tuple[str, str]:
        text = self.text
        start = text.around(span.start, text.segment).start
        end = text.around(span.end - 1, text.segment).stop
        return text.say(start, span.start), text.say(span.end, end)

    def _as_figure(self, place: int) -> str:
        """For fit, « neuf vitesses » is 9, and « un vélo de 700 euros » has no wheel size."""
        word = self.text.words[place]
        if word.isdigit() and self.text.following(place) in language.MONEY_OR_DISTANCE:
            return ""
        return str(language.NUMBERS.get(word, word))

    def _in_one_sentence(self, match: FitMatch) -> bool:
        return self.text.sentence[match.start] == self.text.sentence[match.end - 1]

    def _bare_answers(self, fits: dict[str, Fit], figures: tuple[str, ...]) -> list[FitMatch]:
        """Asked how many speeds, people answer « 9 »."""
        taken = _places(self.fit_matches)
        return [
            match
            for number, said in enumerate(self.conversation.messages)
            for key in said.in_answer_to
            if key in fits
            for match in self._ending_a_segment(fits[key], figures)
            if self.text.message[match.start] == number and match.start not in taken
        ]

    def _ending_a_segment(self, fit: Fit, figures: tuple[str, ...]) -> Iterator[FitMatch]:
        text = self.text
        for value in fit.values:
            wanted = words(value)
            for start in range(len(figures)):
                end = start + len(wanted)
                if figures[start:end] != wanted:
                    continue
                segment = text.around(start, text.segment)
                if text.words[start] == "neuf" and len(segment) > 1:  # « il est neuf »
                    continue
                after_a_number = start - 1 in segment and text.words[start - 1].isdigit()
                if (end == segment.stop or text.at(end) in ("ou", "or")) and not after_a_number:
                    yield FitMatch(fit.key, value, start, end)


def _places(spans: Sequence[Mention] | Sequence[FitMatch]) -> set[int]:
    return {place for span in spans for place in range(span.start, span.end)}
