"""The published copy of the memory. Each part is parsed when first read, so keep the object."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from brain import facts
from brain.documents import layout, lessons, logs, markdown, rules, service
from brain.words import stems


@dataclass(frozen=True)
class DayLog:
    texts: tuple[str, ...]  # one for each agent

    @cached_property
    def records(self) -> list[logs.Record]:
        return [record for text in self.texts for record in logs.parse(text)]

    @cached_property
    def highlights(self) -> list[tuple[str, int]]:
        """What was asked, decided and left open, the most frequent first."""
        return Counter(
            fact
            for record in self.records
            for section in (facts.DECIDED, facts.ASKED, facts.OPEN)
            for fact in facts.observed(record, section)
        ).most_common(8)


@dataclass(frozen=True)
class Snapshot:
    commit: str
    files: Mapping[str, str]

    def in_force(self, day: date) -> "Snapshot":
        """The snapshot without the rules that begin after that day."""
        if day >= self._last_start:
            return self
        ruled = {path: rules.in_force(self.files.get(path, ""), day) for path in layout.RULE_FILES}
        return Snapshot(self.commit, {**self.files, **ruled})

    @cached_property
    def _last_start(self) -> date:
        found = (
            each for path in layout.RULE_FILES for each in rules.parse(self.files.get(path, ""))
        )
        return max((each.rule.since or date.min for each in found), default=date.min)

    @cached_property
    def always_read(self) -> str:
        texts = (markdown.visible(self.files.get(path, "")) for path in layout.ALWAYS_READ)
        return "\n".join(filter(None, texts))

    @cached_property
    def lessons(self) -> dict[str, lessons.Lesson]:
        paths = sorted(filter(layout.is_lesson, self.files))
        return {path: lessons.parse(self.files[path]) for path in paths}

    @cached_property
    def shared_rules(self) -> dict[str, frozenset[str]]:
        """Each statement, with its words."""
        found = [placed.rule for placed in rules.parse(self.files.get(layout.SHARED, ""))]
        return {
            rule.statement: frozenset(stems(f"{rule.theme} {rule.statement}")) for rule in found
        }

    @cached_property
    def log_paths(self) -> dict[date, list[str]]:
        by_day: dict[date, list[str]] = {}
        for path in sorted(self.files):
            if name := layout.log_name(path):
                by_day.setdefault(name.day, []).append(path)
        return by_day

    @cached_property
    def days(self) -> dict[date, DayLog]:
        return {
            day: DayLog(tuple(self.files[path] for path in paths))
            for day, paths in self.log_paths.items()
        }

    @cached_property
    def service_periods(self) -> list[service.Period]:
        return service.parse(self.files.get(layout.SERVICE, ""))

    @cached_property
    def first_day(self) -> date | None:
        return min([*self.log_paths, *(first for first, _ in self.service_periods)], default=None)
