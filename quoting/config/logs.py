"""Logs say what failed and where, never with which values.

Libraries quote their input in messages and in exceptions: a customer's words, a secret link, a
password. So only text that is written in the source code is let through.
"""

import errno
import linecache
import logging
import logging.config
import re
import sys
import threading
import traceback
from collections.abc import Iterator, Mapping
from typing import Any

HIDDEN = "…"


def configure(config: dict[str, Any]) -> None:
    logging.config.dictConfig(config)
    # Python's own reports would go straight to the standard error. A debugger's hooks are kept.
    logging.captureWarnings(True)
    if threading.excepthook is threading.__excepthook__:
        threading.excepthook = lambda report: uncaught(report.exc_value)
    if sys.unraisablehook is sys.__unraisablehook__:
        sys.unraisablehook = lambda report: uncaught(report.exc_value)


class RedactingFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        lines = [f"{self.formatTime(record)} {record.levelname} {record.name}: {_message(record)}"]
        if record.exc_info and record.exc_info[1]:
            lines += _report(record.exc_info[1], set())
        return "\n".join(lines)


def uncaught(error: BaseException | None) -> None:
    if not isinstance(error, SystemExit | KeyboardInterrupt):
        logging.getLogger(__name__).critical("Uncaught exception", exc_info=error)


def _message(record: logging.LogRecord) -> str:
    if record.name.startswith("django.") and hasattr(record, "status_code"):
        match = getattr(getattr(record, "request", None), "resolver_match", None)
        return f"{record.status_code} at /{match.route if match else HIDDEN}"
    if record.name == "py.warnings":
        place_and_kind = re.match(r".+?:\d+: \w+", record.getMessage())
        return place_and_kind[0] if place_and_kind else HIDDEN
    is_ours, template = record.name.startswith("quoting."), str(record.msg)
    if not (is_ours or template in "".join(linecache.getlines(record.pathname))):
        return f"a message from {record.pathname}, line {record.lineno}"
    values: object
    if isinstance(record.args, Mapping):
        values = {name: _shown(value, is_ours) for name, value in record.args.items()}
    else:
        values = tuple(_shown(value, is_ours) for value in record.args or ())
    try:
        return template % values if values else template
    except (TypeError, ValueError, KeyError):
        return template


def _shown(value: object, is_ours: bool) -> object:
    if isinstance(value, BaseException):
        return _kind(value)
    return value if is_ours or isinstance(value, int | float) else HIDDEN


def _report(error: BaseException, seen: set[int]) -> Iterator[str]:
    if id(error) in seen:
        return
    seen.add(id(error))
    causes = [error.__cause__ or (None if error.__suppress_context__ else error.__context__)]
    if isinstance(error, BaseExceptionGroup):
        causes += error.exceptions
    for cause in filter(None, causes):
        yield from _report(cause, seen)
    yield "Traceback (most recent call last):"
    yield from map(str.rstrip, traceback.format_tb(error.__traceback__))
    yield _kind(error)


def _kind(error: BaseException) -> str:
    """Its type, with the system's or the database's code for it."""
    name = f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins.")
    code = getattr(error, "sqlstate", None) or getattr(error, "sqlite_errorname", None)
    if isinstance(error, OSError) and type(error).__module__ == "builtins":
        code = errno.errorcode.get(error.errno or 0)
    return f"{name} ({code})" if code else name
