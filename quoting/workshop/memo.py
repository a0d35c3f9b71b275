from collections.abc import Callable
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class Memo(dict[Key, Value]):
    """A function's first results, for inner loops: a hit is a plain look-up, and a miss evicts
    nothing, so a column of unique values costs little."""

    def __init__(self, compute: Callable[[Key], Value], size: int) -> None:
        self._compute, self._size = compute, size

    def __missing__(self, key: Key) -> Value:
        value = self._compute(key)
        if len(self) < self._size:
            self[key] = value
        return value
