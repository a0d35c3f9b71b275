"""A script that knows each case's label. It measures the prompt, and nothing about any model."""

import json
import re

from quoting.agent.transcript import Reply, Usage
from tests.support.scripts import GIVE_UP, call, submit
from tests.understanding.answers import as_entries, right_answer

_ITEM = re.compile(r'"item": ?"([^"]+)"')


class Oracle:
    """Submits the right answer at once, unless it must search for a part that it was not shown."""

    name = "oracle"

    def __init__(self, case, shop):
        self._case, self._shop = case, shop
        self.calls = self.characters = 0
        self.had_to_search = False

    def estimate(self, transcript, tools):
        return Usage(turns=1)

    def reply(self, transcript, tools, seconds):
        self.calls += 1
        self.characters += len(json.dumps(tools, ensure_ascii=False)) + sum(
            len(message.content) + sum(len(each.arguments) for each in message.calls)
            for message in transcript
        )
        return Reply((self._next(transcript),))

    def _next(self, transcript):
        if self.calls > 1 + self.had_to_search:  # the verifier objected
            return GIVE_UP
        shown = _ITEM.findall("".join(message.content for message in transcript))
        choices = right_answer(self._case, self._shop.config)
        found = {each.item: self._as_good(each.item, shown) for each in choices if each.item}
        missing = [self._shop.listed[item].label for item, seen in found.items() if not seen]
        if missing and self.calls == 1:
            self.had_to_search = True
            return call("search_catalogue", queries=missing)
        if missing:
            return GIVE_UP
        choices = [each._replace(item=found.get(each.item)) for each in choices]
        return submit(*as_entries(choices, self._case))

    def _as_good(self, item, shown):
        lines = self._case.expect.lines
        right = next(line.any_of for line in lines if item in line.any_of)
        return next((each for each in shown if self._shop.original(each) in right), None)
