"""Run by test_races.py inside an installation, where transactions really commit."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

from django.db import connection
from django.utils import timezone

from quoting.answering import agent_run, consent, intake
from quoting.desk import claims, decisions, replies
from quoting.enquiries.customers import Contact
from quoting.enquiries.models import Channel, Enquiry
from quoting.memory import journal, proposals, writing
from quoting.memory.models import JournalEntry, Shown
from quoting.quotes.models import Quote
from quoting.workshop import versions
from quoting.workshop.errors import Refused
from quoting.workshop.models import User
from tests.support.quotes import answer_to, job, write

ROUNDS = 12


def together(*acts):
    """Each is given its own copy of its enquiry. Returns which of them were not refused."""
    start = Barrier(len(acts))

    def run(pair):
        enquiry, act = pair
        try:
            copy = Enquiry.objects.get(pk=enquiry.pk)
            start.wait()
            act(copy)
            return True
        except Refused:
            return False
        finally:
            connection.close()

    with ThreadPoolExecutor(len(acts)) as pool:
        return list(pool.map(run, acts))


def drafted():
    request = intake.NewRequest("Une révision complète", Contact(), Channel.COUNTER, "fr")
    enquiry = intake.receive(request, wake_worker=False)
    agent_run.answer(enquiry.runs.get().pk)
    return Enquiry.objects.get(pk=enquiry.pk)


def main():
    ana, sam = (User.objects.create(email=f"{n}@example.org", name=n, role="staff") for n in "as")

    def release(user, revision=1):
        return lambda enquiry: decisions.release_quote(enquiry, revision, user)

    drafts = [drafted() for _ in range(ROUNDS)]
    sent = together(*((enquiry, release(user)) for enquiry in drafts for user in (ana, sam)))
    numbers = sorted(Quote.objects.values_list("sequence", flat=True))

    staff, revising = [], []
    for enquiry in drafts:
        other, third = drafted(), drafted()
        staff.append(together(*((other, lambda e, u=u: claims.claim(e, u)) for u in (ana, sam))))
        reply = (third, lambda e: replies.reply(e, "Passez nous voir", [], sam))
        staff.append(together((third, release(ana)), reply))

        enquiry.refresh_from_db()
        yes = answer_to(enquiry.quotes.get())
        write(enquiry, ana, job("purge"))
        acts = [(enquiry, lambda e, yes=yes: consent.accept(e, yes)), (enquiry, release(ana, 2))]
        together(*acts)
        ordered = list(enquiry.orders.values_list("quote__revision", flat=True))
        revising.append([ordered, enquiry.quotes.get(status="issued").revision])
    writing.open_memory()
    for n in range(5):
        for enquiry in drafts[:4]:
            text = f"{'abcde'[n] * 45} merci"
            journal.note_reply(enquiry.messages.create(author="staff", text=text), str)
            JournalEntry.objects.filter(pk=JournalEntry.objects.last().pk).update(
                at=timezone.now() - timedelta(days=enquiry.pk)
            )
    habits = proposals.mine(versions.current().config)

    def take_a_card(_):
        for shown in proposals.show(ana, "one sign-in")[:1]:
            proposals.answer(shown.row.pk, True, ana, "one sign-in")

    together(*[(drafts[0], take_a_card)] * 12)
    cards = [habits, Shown.objects.count()]
    print(
        json.dumps(
            {
                "sent": sum(sent),
                "numbers": numbers,
                "staff": staff,
                "revising": revising,
                "cards": cards,
            }
        )
    )
