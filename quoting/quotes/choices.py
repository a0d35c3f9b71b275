"""What was chosen for a quote, apart from its prices, and what that costs today."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import cast

from quoting.catalogue.catalogue import Catalogue
from quoting.catalogue.offers import Offer
from quoting.quotes.estimate import Estimate, Kind, PricedLine, Unpriceable, job_line, part_line
from quoting.quotes.models import Line, OrderLine, Quote

MAX_LINES = 100


@dataclass(frozen=True, slots=True)
class Typed:
    """A free line: the one place where a person, and never a model, gives a selling price."""

    label: str
    unit_price: Decimal
    cost: Decimal | None
    by: str


@dataclass(frozen=True, slots=True)
class Choice:
    group: int
    kind: Kind
    item: str
    quantity: Decimal
    discount_percent: Decimal = Decimal(0)
    typed: Typed | None = None
    # The ordered line that it claims to repeat, and the one that agreed.py finds that it does.
    agreed_id: int | None = None
    agreed: OrderLine | None = None


def choices_of(quote: Quote) -> list[Choice]:
    return [choice_of(line) for line in quote.lines.all()]


def choice_of(line: Line) -> Choice:
    typed = None
    if line.kind == "free":
        typed = Typed(line.label, line.unit_price, line.landed_cost, line.derivation["typed_by"])
    amounts = line.quantity, line.discount_percent
    return Choice(line.group, cast(Kind, line.kind), line.item, *amounts, typed, line.agreed_id)


def price_choice(choice: Choice, catalogue: Catalogue) -> PricedLine | Offer | None:
    """The line; or the refused offer; or None for a job that can no longer be priced."""
    if choice.agreed:
        line = _as_agreed(choice, choice.agreed)
    elif typed := choice.typed:
        line = PricedLine(
            group=choice.group,
            kind="free",
            item=choice.item,
            label=typed.label,
            quantity=choice.quantity,
            unit_price=typed.unit_price,
            derivation={"typed_by": typed.by, "unit_price": str(typed.unit_price)},
            landed_cost=typed.cost,
            lead_days=None if typed.cost else 0,  # what is bought may have to be waited for
        )
    elif choice.kind == "job":
        job = catalogue.config.jobs.get(choice.item)
        if job is None or job.inspect:
            return None
        line = job_line(choice.group, job, choice.quantity, catalogue)
    else:
        [offer] = catalogue.offers([choice.item])
        if offer.refusal:
            return offer
        line = part_line(choice.group, offer, choice.quantity)
    return replace(line, discount_percent=choice.discount_percent)


def price_choices(
    choices: Sequence[Choice], catalogue: Catalogue, examined: bool
) -> Estimate | Unpriceable:
    lines, lost = [], Unpriceable([], [])
    for choice in choices:
        match price_choice(choice, catalogue):
            case PricedLine() as line:
                lines.append(line)
            case Offer() as offer:
                lost.parts.append(offer)
            case None:
                lost.jobs.append(choice.item)
    if lost.jobs or lost.parts:
        return lost
    # Each group together, where its first line stood, with its parts last.
    numbers = {group: n for n, group in enumerate(dict.fromkeys(line.group for line in lines))}
    lines.sort(key=lambda line: (numbers[line.group], line.kind != "job", line.kind == "part"))
    lines = [replace(line, group=numbers[line.group]) for line in lines]
    return Estimate(lines, catalogue.config.policy, examined)


def _as_agreed(choice: Choice, agreed: OrderLine) -> PricedLine:
    sold = agreed.sold
    is_awaited = choice.kind != "job" and not agreed.finished_at
    return PricedLine(
        group=choice.group,
        kind=choice.kind,
        item=sold.item,
        label=sold.label,
        quantity=choice.quantity,
        unit_price=sold.unit_price,
        derivation=sold.derivation,
        landed_cost=sold.landed_cost,
        used=sold.used,
        lead_days=agreed.line.quote.lead_days if is_awaited else 0,
        agreed_id=agreed.line_id,
        is_as_agreed=choice.discount_percent == agreed.line.discount_percent,
    )
