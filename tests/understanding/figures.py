"""Running cases, and adding up what came of them."""

import time
from collections import Counter

from quoting.agent.arguments import SubmitQuote
from quoting.agent.reader import Reader
from quoting.agent.verifier.verdict import Wrong, verify
from quoting.catalogue.store import open_catalogue
from tests.support.scripts import run_loop
from tests.support.workshop import brief
from tests.understanding.answers import WrongAnswers, as_entries
from tests.understanding.oracle import Oracle

# Each figure is one total over another.
RATIOS = {
    "first prompt holds every part": ("held", "quotable", "{:.1%}"),
    "model calls a quote": ("calls", "quotable", "{:.2f}"),
    "prompt characters a quote": ("characters", "quotable", "{:,.0f}"),
    "right answers called sound": ("sound", "quotable", "{:.1%}"),
    "wrong answers let through": ("let through", "wrong answers", "{:.2%}"),
    "cases with one let through": ("leaking", "cases", "{:.1%}"),
    "built-in reader right": ("read", "cases", "{:.1%}"),
    "CPU a quote, ms": ("cpu", "quotable", "{:.1f}"),
}


class Figures:
    names = tuple(RATIOS)

    def __init__(self):
        self.totals = Counter()
        self.failures = []

    def __add__(self, other):
        both = Figures()
        both.totals, both.failures = self.totals + other.totals, self.failures + other.failures
        return both

    def __getitem__(self, name):
        part, whole, _ = RATIOS[name]
        return self.totals[part] / self.totals[whole]

    def describe(self, name):
        part, whole, form = RATIOS[name]
        counts = f" ({self.totals[part]}/{self.totals[whole]})" if "%" in form else ""
        return form.format(self[name]) + counts

    def add(self, cases, shop):
        wrong_answers = WrongAnswers(shop)
        for case in cases:
            self.totals["cases"] += 1
            known = brief(case.message, catalogue=open_catalogue(shop.config))
            self._read(case, known, shop)
            self._mislead(case, known, wrong_answers.to(case))
            if case.expect.outcome == "quoted":
                self._answer(case, shop)

    def _answer(self, case, shop):
        oracle, started = Oracle(case, shop), time.process_time()
        outcome = run_loop(oracle, brief(case.message, catalogue=open_catalogue(shop.config)))
        cpu = (time.process_time() - started) * 1000
        self.totals.update(quotable=1, calls=oracle.calls, characters=oracle.characters, cpu=cpu)
        self._score("held", not oracle.had_to_search, case, "")
        is_sound = outcome.kind == "quoted" and not outcome.findings
        self._score(
            "sound", is_sound, case, [(f.code, *f.details.values()) for f in outcome.findings]
        )

    def _read(self, case, known, shop):
        outcome = shop.without_twins(run_loop(Reader(known), known))
        lines = outcome.estimate.lines if outcome.estimate else []
        said = [f"{line.quantity}×{line.item}" for line in lines]
        detail = (outcome.kind, *said, *outcome.questions, outcome.note)
        self._score("read", case.expect.is_met_by(outcome), case, detail)

    def _mislead(self, case, known, answers):
        passed = [(kind, answer) for kind, answer in answers if _is_sound(answer, case, known)]
        self.totals.update(
            {
                "wrong answers": len(answers),
                "let through": len(passed),
                "leaking": int(bool(passed)),
            }
        )
        self.failures += [("let through", case, mistake) for mistake in passed]

    def _score(self, total, passed, case, detail):
        self.totals[total] += passed
        if not passed:
            self.failures.append((f"not {total}", case, detail))


def _is_sound(answer, case, known):
    verdict = verify(SubmitQuote(jobs=as_entries(answer, case)), known)
    return not isinstance(verdict, Wrong) and not verdict.doubts
