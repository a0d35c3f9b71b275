"""Whether this thread is inside `audited()`, and so holds the lock that every writer waits for.

It is apart from `audit` because the agent, which may not import that, has slow work to guard.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from django.db import connection

Value = TypeVar("Value")


class WrongTransaction(RuntimeError):
    """A fault in the code: a write outside `audited()`, or slow work inside it."""


@dataclass
class _Held:
    savepoints: list[str] = field(default_factory=list)
    values: dict[str, Any] = field(default_factory=dict)


_held: ContextVar[_Held | None] = ContextVar("write_lock", default=None)


@contextmanager
def marked_as_held() -> Iterator[None]:
    """For `audited()` alone."""
    token = _held.set(_held.get() or _Held())
    try:
        yield
    finally:
        _held.reset(token)


def is_held() -> bool:
    return _held.get() is not None


def require(write: str) -> None:
    if not is_held():
        raise WrongTransaction(f"{write} must be done inside audited()")


def forbid(slow_work: str) -> None:
    if is_held():
        raise WrongTransaction(f"{slow_work} inside audited() would hold up every writer")


def read_once(name: str, read: Callable[[], Value]) -> Value:
    """Reads once a transaction, since nobody else can write. Outside one, it reads each time."""
    values = _values()
    if name not in values:
        values[name] = read()
    return cast(Value, values[name])


def remember(name: str, value: object) -> None:
    """Whoever changes what `read_once` reads gives its new value here."""
    _values()[name] = value


def _values() -> dict[str, Any]:
    if (held := _held.get()) is None:
        return {}
    if held.savepoints != connection.savepoint_ids:  # the last one may have been rolled back
        held.savepoints, held.values = list(connection.savepoint_ids), {}
    return held.values
