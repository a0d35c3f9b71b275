"""Fetching new mail by cursor, whether or not a person has opened it in their own client."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta

from django.utils.translation import gettext as _

from quoting.mail.imap_session import BROKEN, Mailbox, Session
from quoting.mail.parsing import MAX_BYTES, too_large

__all__ = ["Cursor", "Fetched", "Mailbox", "check", "fetch"]

# A mail moved back from the spam folder has a new number and its old date.
LOOK_BACK = timedelta(days=30)
_MAX_HEADER_BYTES = 64 * 1024


@dataclass(frozen=True)
class Cursor:
    """Mail is new if it is numbered after `last_uid` and did not arrive before `since`.

    When the server renumbers the folder, its validity changes and only `since` holds: the mail of
    at most LOOK_BACK before the last fetch comes again, and is known by its digest.
    """

    validity: int
    last_uid: int
    since: datetime


@dataclass(frozen=True)
class Fetched:
    raw: bytes = field(repr=False)  # with a problem, the headers at most
    problem: str
    cursor: Cursor  # to be saved with the mail


def check(mailbox: Mailbox) -> int:
    """The number of mails in the folder."""
    with closing(Session(mailbox)) as session:
        return session.count


def fetch(
    mailbox: Mailbox, cursor: Cursor, store: Callable[[Fetched], object], limit: int = 100
) -> Cursor:
    """Gives `store` up to `limit` new mails, one at a time, and returns the cursor to save.

    A mail is marked as seen once `store` has returned. One with a problem is left unseen.
    """
    with closing(Session(mailbox)) as session:
        if cursor.validity != session.validity:
            cursor = replace(cursor, validity=session.validity, last_uid=0)
        # The server searches by whole days, in its own time zone.
        uids = session.uids(cursor.last_uid, (cursor.since - timedelta(days=1)).date())
        for uid in uids[:limit]:
            cursor = replace(cursor, last_uid=uid)
            if fetched := _fetch_one(session, cursor):
                store(fetched)
                if not fetched.problem:
                    session.mark_seen(uid)
    if len(uids) > limit:
        return cursor
    return replace(cursor, since=max(cursor.since, datetime.now(UTC) - LOOK_BACK))


def _fetch_one(session: Session, cursor: Cursor) -> Fetched | None:
    """Download one mail, or report it if it twice breaks the connection to a working server."""
    for _attempt in range(2):
        try:
            return _download(session, cursor)
        except BROKEN:
            session.reopen()
    return _report(session, cursor, _not_given())


def _download(session: Session, cursor: Cursor) -> Fetched | None:
    uid = cursor.last_uid
    arrival = session.arrival(uid)
    if arrival and arrival < cursor.since:
        return None
    raw = session.download(uid, "", MAX_BYTES + 1)
    if len(raw) > MAX_BYTES:
        return _report(session, cursor, too_large())
    if raw:
        return Fetched(raw, "", cursor)
    was_deleted = uid not in session.uids(after=uid - 1)
    return None if was_deleted else _report(session, cursor, _not_given())


def _report(session: Session, cursor: Cursor, problem: str) -> Fetched:
    try:
        headers = session.download(cursor.last_uid, "HEADER", _MAX_HEADER_BYTES)
    except BROKEN:
        session.reopen()
        headers = b""
    # Mails are told apart by their bytes, and two empty ones would pass for one.
    number = f"X-UID: {cursor.validity}/{cursor.last_uid}\r\n\r\n".encode()
    return Fetched(headers or number, problem, cursor)


def _not_given() -> str:
    return _("The server could not give this mail. It is still in the mailbox.")
