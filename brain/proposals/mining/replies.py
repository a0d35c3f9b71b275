"""A reply typed again and again."""

from collections.abc import Collection, Sequence

from brain.proposals.cards import Card, Category, SaveReply
from brain.proposals.journal import Reply
from brain.proposals.mining.evidence import alike, grouped, habit_evidence, one_per_habit
from brain.words import normalised

_MIN_LENGTH = 40  # anything shorter is typed faster than it is picked from a list


def cards(replies: Sequence[Reply], known: Collection[str]) -> list[Card]:
    long_enough = [reply for reply in replies if len(reply.text.start) >= _MIN_LENGTH]
    versions = grouped((reply.text.sha256, reply) for reply in long_enough)
    # The end of a cut text is unknown, so only its digest can show that it was repeated.
    whole = grouped((normalised(r.text.start), r) for r in long_enough if not r.text.may_be_cut)
    found = []
    for digest, same in sorted(versions.items(), key=lambda version: -len(version[1])):
        last, support = same[-1], same
        if not last.text.may_be_cut:
            support = [r for text in alike(normalised(last.text.start), whole) for r in whole[text]]
        if evidence := habit_evidence(support, support):
            effect = SaveReply(last.text, last.id)
            found.append(Card(f"reply:{digest}", Category.REPEATED_REPLY, effect, evidence))
    return one_per_habit(found, known)
