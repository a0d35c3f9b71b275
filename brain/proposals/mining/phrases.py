"""A phrase that always leads to one job, which the agent keeps missing."""

import re
from collections.abc import Collection, Iterator, Sequence

from brain.proposals.cards import AddKeyword, Card, Category
from brain.proposals.journal import Excerpt, Review
from brain.proposals.mining import evidence as weighing
from brain.words import WORD, base_form, has_meaning

_MAX_WORDS = 3  # not counting the small ones between them
_MAX_LENGTH = 40
_MIN_WORDINGS = 3  # one message sent again and again proves nothing
_BREAK = re.compile(r"\[\w+\]|[^\w '’-]|_")  # what the masker hid, and punctuation


def cards(
    reviews: Sequence[Review], known: Collection[str], lessons: Sequence[Card]
) -> Iterator[Card]:
    """Cards for phrases that predict a missed job, unless one of `lessons` explains it."""
    phrases = {review.id: _phrases(review.request) for review in reviews}
    saying = weighing.grouped((key, review) for review in reviews for key in phrases[review.id])
    missed = weighing.grouped((job, r) for r in reviews for job in sorted(r.added_jobs))
    for job, adding in missed.items():
        found = []
        for key, support in weighing.grouped((k, r) for r in adding for k in phrases[r.id]).items():
            against = [review for review in saying[key] if job not in review.final.jobs]
            evidence = weighing.habit_evidence(support, support + against)
            if evidence and _is_distinctive(job, support, saying[key], reviews):
                effect = AddKeyword(job, phrases[support[-1].id][key])
                found.append(Card(f"phrase:{job}:{key}", Category.PHRASE, effect, evidence))
        found.sort(key=_rank)
        for card in weighing.one_per_habit(found, known):
            if not any(weighing.overlap(card, lesson) for lesson in lessons):
                yield card


def _rank(card: Card) -> tuple[int, float, int]:
    """Sort key: most evidence, most consistent, then longest, which misfires least."""
    return -len(card.evidence.entries), -card.evidence.consistency, -card.habit.count(" ")


def _is_distinctive(
    job: str, support: list[Review], saying: list[Review], reviews: Sequence[Review]
) -> bool:
    """True if several wordings have the phrase, and most requests without it lack the job."""
    said = {review.id for review in saying}
    elsewhere = [job in review.final.jobs for review in reviews if review.id not in said]
    wordings = {review.request.sha256 for review in support}
    return len(wordings) >= _MIN_WORDINGS and 2 * sum(elsewhere) < len(elsewhere)


def _phrases(request: Excerpt) -> dict[str, str]:
    """Each phrase as it was written, by its stems."""
    text = request.start.rpartition(" ")[0] if request.may_be_cut else request.start
    found = {}
    for clause in _BREAK.split(text.lower()):
        words = [match for match in WORD.finditer(clause) if has_meaning(match[0])]
        for start in range(len(words)):
            for end in range(start + 1, min(start + _MAX_WORDS, len(words)) + 1):
                written = clause[words[start].start() : words[end - 1].end()]
                if len(written) <= _MAX_LENGTH and re.search(r"[^\W\d]{3}", written):
                    found[" ".join(base_form(word[0]) for word in words[start:end])] = written
    return found
