import re
from datetime import timedelta
from decimal import Decimal
from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from quoting.agent.prompt import describe
from quoting.catalogue.offers import Offer
from quoting.pricing.levies import LevyRule, Tariff
from quoting.pricing.parts import price_part
from quoting.pricing.refusals import Refusal
from quoting.pricing.terms import PartFacts, Policy, SupplierTerms
from quoting.pricing.territories import TERRITORIES
from quoting.pricing.totals import add_up
from tests.support.workshop import TODAY


def decimals(low, high, places=2):
    return st.decimals(Decimal(low), Decimal(high), places=places)


def facts(unknown):
    """With `unknown`, any fact may be missing; without, the part can always be priced."""

    def maybe(known, *missing):
        return known | st.sampled_from(missing) if unknown else known

    part = st.builds(
        PartFacts,
        price=maybe(decimals("0.001", 5000, 3), None, Decimal(0)),
        listed_on=maybe(st.just(TODAY), TODAY - timedelta(400)),
        pack_size=st.integers(1, 500),
        weight_kg=maybe(decimals("0.001", 30, 3), None),
        customs_code=maybe(st.just("87149990"), "", "8301"),
        markup_percent=st.none() | decimals(0, 300),
        available=maybe(st.just(True), False),
    )
    supplier = st.builds(
        SupplierTerms,
        ships_from=st.sampled_from(["FR", "RE", "MQ"]),
        discount_percent=decimals(0, 90),
        freight_percent=maybe(decimals(0, 50), None),
        freight_per_kg=st.none() | decimals(0, 20),
        handling_percent=decimals(0, 20),
        max_age_days=st.just(120),
    )
    policy = st.builds(
        Policy,
        territory=st.sampled_from(list(TERRITORIES.values())),
        vat_registered=st.booleans(),
        basis=st.sampled_from(["net", "gross"]),
        hourly_rate=st.just(Decimal(48)),
        markup_percent=decimals(0, 300),
        prices_imports=maybe(st.just(True), False),
        tariff=decimals(0, 60).map(lambda rate: Tariff([LevyRule("8714", {"OM": rate})])),
    )
    return st.tuples(part, supplier, policy)


@settings(max_examples=300)
@given(facts(unknown=False))
def test_never_below_landed_cost_and_never_a_cent_above_the_rule(known):
    part, supplier, policy = known
    price = price_part(part, supplier, policy, TODAY)
    vat = 1 + Fraction(policy.vat_percent) / 100 if policy.basis == "gross" else 1
    paid_to_supplier = Fraction(part.price * (100 - supplier.discount_percent)) / 100
    assert Fraction(price.unit_price) / vat >= price.landed >= paid_to_supplier / part.pack_size
    exact = price.landed * (1 + Fraction(price.markup_percent) / 100) * vat
    assert 0 <= Fraction(price.unit_price) - exact < Fraction(1, 100)


@settings(max_examples=300)
@given(facts(unknown=True))
def test_a_refusal_carries_no_number_and_a_price_is_never_zero(known):
    price = price_part(*known, TODAY)
    if isinstance(price, Refusal):
        assert price.causes
        assert not re.search(r"\d", repr(price) + str(describe(Offer("a:b", price))))
    else:
        assert price.unit_price > 0


@given(
    st.lists(
        st.tuples(decimals(0, 9999), st.sampled_from([Decimal(r) for r in ("0", "8.5", "20")]))
    ),
    st.sampled_from(["net", "gross"]),
)
def test_net_plus_vat_is_gross(lines, basis):
    totals = add_up(lines, basis)
    assert totals.net + totals.vat == totals.gross
    assert getattr(totals, basis) == sum(amount for amount, _ in lines)
    exact = sum(amount * rate / (100 + (rate if basis == "gross" else 0)) for amount, rate in lines)
    assert abs(totals.vat - exact) <= Decimal("0.005") * len({rate for _, rate in lines})
