"""One file before and after, for a page to show."""

import difflib
from dataclasses import dataclass


@dataclass(frozen=True)
class FileDiff:
    path: str
    before: str | None  # None stands for absent
    after: str | None

    @property
    def lines(self) -> list[str]:
        """A unified diff without its header: each line starts with `+`, `-`, `@` or a space."""
        before, after = (self.before or "").splitlines(), (self.after or "").splitlines()
        return list(difflib.unified_diff(before, after, lineterm=""))[2:]
