"""What the commands that handle a whole installation have in common."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management import CommandParser
from django.utils.translation import gettext as _

from quoting.workshop.errors import Refused


@contextmanager
def cleaning_up_if_stopped() -> Iterator[None]:
    """Turn SIGTERM into a refusal, so that the scratch files are removed."""
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except KeyboardInterrupt:
        raise Refused(_("It was stopped before its end.")) from None
    finally:
        signal.signal(signal.SIGTERM, usual)


def add_mend_option(parser: CommandParser) -> None:
    parser.add_argument(
        "--mend-text", action="store_true", help="cut or replace text that PostgreSQL cannot store"
    )
