"""What the customers ask, and how the model host treats each. The seed decides all of it."""

import random
import re
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from quoting.agent.transcript import Call
from tests.support.scripts import CHAIN, RUSTY_CHAIN, call, entry, submit

HOST_ERRORS = ("429", "500", "garbage", "trickle")
VAT = Decimal("1.085")


class Job(NamedTuple):
    words: str
    turns: list[Call]  # what a good model answers
    net: str = ""  # from the demo's rates and tests/data/prices.jsonl; empty if it has no price

    @property
    def total(self) -> Decimal | None:
        if not self.net:
            return None
        return (Decimal(self.net) * VAT).quantize(Decimal("0.01"), ROUND_HALF_UP)


JOBS = [
    Job(RUSTY_CHAIN, [submit(CHAIN)], "30.55"),
    Job(RUSTY_CHAIN, [call("get_price", items=["metro:CH-9"]), submit(CHAIN)], "30.55"),
    Job(
        "Je voudrais une révision complète", [submit(entry("revision", "révision complète"))], "59"
    ),
    Job(
        "Mes deux pneus sont lisses, c'est du 700x28",
        [submit(entry("pneu", "deux pneus sont lisses", "metro:PN-700-28", quantity=2))],
        "76.28",
    ),
    Job(
        "Le câble de frein avant a lâché",
        [submit(entry("cable_frein", "câble de frein", "metro:CBL-F"))],
        "13.13",
    ),
    Job("Ma chaîne est usée", [call("ask_customer", questions=["vitesses"])]),
    Job(
        "Il faut changer ma cassette 12 vitesses",
        [call("hand_over", reason="REFUS_STOCK", items=["metro:K7-12"], note="")],
    ),
]


@dataclass(frozen=True)
class Request:
    number: int
    job: Job
    by_mail: bool
    is_sent_twice: bool
    host_errors: tuple[str, ...]  # the host's answers to its first calls

    @property
    def email(self) -> str:
        return f"client{self.number}@example.com"

    @property
    def text(self) -> str:
        """The message, with its number in punctuation, which reaches the host and is no doubt."""
        spelt = f"{self.number:016b}".translate(str.maketrans("01", ".!"))
        return f"{self.job.words}, merci{spelt}"


def number_in(prompt: str) -> int:
    return int(re.findall(r"merci([.!]{16})", prompt)[0].translate(str.maketrans(".!", "01")), 2)


def request(seed: int, number: int) -> Request:
    rng = random.Random(f"{seed} {number}")
    in_a_row = rng.choice((1, 1, 3)) if number % 5 == 4 else 0  # three: the host stays down
    return Request(
        number,
        rng.choice(JOBS),
        by_mail=rng.random() < 0.4,
        is_sent_twice=rng.random() < 0.05,
        host_errors=(HOST_ERRORS[number // 5 % 4],) * in_a_row,
    )
