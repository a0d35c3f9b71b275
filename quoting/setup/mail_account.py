"""The owner connects the mailbox, and tries it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _

from quoting.audit.log import audited, record
from quoting.inbox import mailbox
from quoting.mail import imap, oauth, smtp
from quoting.outbox import accounts
from quoting.workshop import editing, vault, versions
from quoting.workshop.configuration import Configuration
from quoting.workshop.errors import Refused
from quoting.workshop.links import link


class Check(NamedTuple):
    is_good: bool
    text: str


def save(
    edit: Callable[[editing.Document], None], secret: str, refresh_token: str, *, actor: str
) -> None:
    with audited():
        had_a_login = accounts.has_login(versions.current().config)
        config = editing.change(actor, edit).config
        if secret:
            vault.store(accounts.secret_name("secret", config), secret, actor)
        if refresh_token:
            accounts.store_tokens(oauth.Tokens("", refresh_token, timezone.now()), config, actor)
        is_used = accounts.can_fetch(config) or config.mail.smtp_host
        is_typed = config.mail.login not in oauth.PROVIDERS
        if had_a_login and is_used and is_typed and not accounts.has_login(config):
            raise Refused(_("A server or the user has changed, so give the password again."))
        if is_used and not accounts.own_address(config):
            raise Refused(_("Give the address that customers write to."))
        mailbox.retry_now(config)


def try_servers(config: Configuration, actor: str) -> Iterator[Check]:
    """Logs in to each server. Nothing is read, changed or sent."""
    if accounts.can_fetch(config):
        try:
            count = imap.check(accounts.mailbox(config))
            yield Check(True, _("Receiving works. Mails in the folder: %d.") % count)
        except Refused as error:
            yield Check(False, _("Receiving: %s") % error)
    if accounts.can_send(config):
        try:
            smtp.check(accounts.server(config))
            check = Check(True, _("Sending works: the server accepts the connection."))
        except Refused as error:
            check = Check(False, _("Sending: %s") % error)
        with audited():  # for the health page: nothing else tries this server until a mail is due
            record("mail.tested", actor, {"ok": check.is_good})
        yield check


def return_address() -> str:
    return link("owner:mail_return")


def consent_address(config: Configuration, state: str, verifier: str) -> str:
    if config.mail.login not in oauth.PROVIDERS:
        raise Refused(_("Choose Google or Microsoft, and save, before connecting."))
    client = accounts.oauth_client(config)
    return oauth.authorization_url(client, return_address(), state, verifier, accounts.user(config))


def finish_consent(config: Configuration, code: str, verifier: str, actor: str) -> None:
    tokens = oauth.exchange(accounts.oauth_client(config), code, return_address(), verifier)
    accounts.store_tokens(tokens, config, actor)
    mailbox.retry_now(config)
