"""An order's whole life, in any order of events."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

import pytest
from django.db import transaction
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from quoting.answering import consent
from quoting.desk import drafting, repairs, replies
from quoting.enquiries.models import Enquiry
from quoting.quotes import export, orders, revisions
from quoting.quotes.models import Consent
from quoting.workshop.errors import Refused
from tests.support.pages import config
from tests.support.quotes import accept, free, job, part, revise

# No item is in two of them, so an item tells its line.
ADDITIONS = [
    [job("devoilage", 1)],
    [job("revision", 2)],
    [job("cassette", 3), part("metro:K7-8", 3)],
    [replace(free("Jante", 40, 4), item="jante")],
]
CONSENTS = st.sampled_from([Consent.ONLINE, Consent.COUNTER])


@pytest.mark.slow
def test_agreed_prices_never_move_and_finished_work_stays_in_the_export(quoted, owner, configure):
    number, seen = quoted().pk, Counter()

    class Order(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.savepoint = transaction.savepoint()
            self.agreed, self.finished = {}, set()  # the last line exported, by item
            accept(self.enquiry, starts_early=True)

        def teardown(self):
            transaction.savepoint_rollback(self.savepoint)

        @property
        def enquiry(self):
            return Enquiry.objects.get(pk=number)

        def lines(self):
            found = [line for order in export.records(None, None) for line in order["lines"]]
            assert len(found) == len({line["item"] for line in found})  # none is billed twice
            return {line["item"]: line for line in found}

        @rule(rate=st.integers(30, 90), markup=st.integers(40, 120))
        def change_the_rates(self, rate, markup):
            configure(workshop={"hourly_rate": rate, "markup_percent": markup})

        @rule(
            added=st.sets(st.integers(0, 3), max_size=2),
            dropped=st.sampled_from([None, None, "chaine", "devoilage"]),
            discount=st.sampled_from([0, 0, 5, 10]),
        )
        def revise(self, added, dropped, discount):
            old = drafting.starting_point(self.enquiry, config()).choices
            there = {each.item for each in old} | self.finished
            new = [each for n in sorted(added) for each in ADDITIONS[n] if each.item not in there]
            choices = [replace(each, discount_percent=Decimal(discount)) for each in old]
            choices += [replace(each, group=each.group + 100) for each in new]
            with suppress(Refused):
                revise(self.enquiry, owner, *(each for each in choices if each.item != dropped))

        @rule(groups=st.sets(st.integers(0, 4)), how=CONSENTS)
        def accept_in_part(self, groups, how):
            if (quote := revisions.current(self.enquiry)) and not hasattr(quote, "order"):
                with suppress(Refused):
                    accept(self.enquiry, groups, starts_early=True, consent=how)
                    seen["accepted"] += 1
                    seen["added to finished work"] += bool(self.finished)

        @rule(added=st.integers(0, 3), how=CONSENTS)
        def agree_on_more(self, added, how):
            self.revise({added}, None, 0)
            self.accept_in_part(range(9), how)

        @rule()
        def decline(self):
            with suppress(Refused):
                consent.decline(self.enquiry, self.enquiry.quotes.count())

        @rule(step=st.sampled_from([repairs.mark_ready] * 3 + [repairs.mark_collected]))
        def finish(self, step):
            with suppress(Refused):
                step(self.enquiry, owner)
                self.finished |= self.lines().keys()

        @rule(is_the_customer=st.booleans(), is_finished=st.booleans())
        def end(self, is_the_customer, is_finished):
            if is_finished:
                self.finish(repairs.mark_ready)
            if order := orders.in_force(self.enquiry):
                with suppress(Refused):
                    if is_the_customer:
                        consent.withdraw(self.enquiry, order.pk, "Zoé")
                    else:
                        replies.decline_work(self.enquiry, "Non.", owner)
                    seen["ended after finished work"] += bool(self.finished)

        @invariant()
        def holds(self):
            lines = self.lines()
            assert self.finished <= lines.keys()
            for item in lines.keys() & self.agreed:
                assert lines[item]["unit_price"] == self.agreed[item]["unit_price"]
                assert lines[item]["amount"] <= self.agreed[item]["amount"]
            self.agreed = lines

    run_state_machine_as_test(Order, settings=settings(max_examples=25, stateful_step_count=12))
    assert min(seen.values()) > 3, seen
    assert len(seen) == 3, seen
