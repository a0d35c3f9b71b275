"""When curation falls due. Falling due changes nothing: the caller tells the owner."""

from dataclasses import dataclass
from datetime import date

from brain.documents import curation_state, layout
from brain.snapshot import Snapshot

EVERY_DAYS = 14
EVERY_LOGS = 10


@dataclass(frozen=True)
class Standing:
    days: int  # since the last curation
    new_logs: int

    @property
    def is_due(self) -> bool:
        return self.days >= EVERY_DAYS or self.new_logs >= EVERY_LOGS


def standing(snapshot: Snapshot, today: date) -> Standing:
    state = curation_state.parse(snapshot.files.get(layout.CURATION, ""))
    last, seen = state or (snapshot.first_day or today, 0)
    return Standing((today - last).days, sum(map(layout.is_log, snapshot.files)) - seen)
