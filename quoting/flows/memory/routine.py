"""What the memory does by itself. None of it changes a rule or a lesson."""

from collections.abc import Callable

from django.conf import settings
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext as _

from quoting.agent.brief import Brief
from quoting.agent.reading.request import Conversation, Said
from quoting.audit.log import audited
from quoting.catalogue.store import open_catalogue
from quoting.flows.links import link
from quoting.flows.post import accounts, letters
from quoting.learning import curation, proposals, published, writing
from quoting.learning.models import Publication
from quoting.workshop import versions
from quoting.workshop.configuration import Configuration
from quoting.workshop.errors import Refused
from quoting.workshop.models import Role, User
from quoting.workshop.words import category_key


def tend() -> None:
    """Called often by the scheduler. The first call after midnight mines the journal."""
    if not (version := versions.latest()):
        return
    try:
        writing.keep(is_serving=True)
    finally:  # these need no folder, so a busy one must not stop them
        if proposals.is_time_to_mine(version.config.today()):
            proposals.mine(version.config)
            _tell_of_curation(version.config)


def catch_up(warn: Callable[[str], object]) -> None:
    """For a page or a command, which may run with no scheduler beside it."""
    versions.current()
    try:
        writing.open_if_new()
        writing.keep()
    except Refused as error:  # the published copy still serves, and the log can wait
        warn(str(error))


def briefing_for(brief: Brief) -> published.Briefing | None:
    said = "\n".join(message.text for message in brief.conversation.messages)
    return published.briefing(brief.catalogue.day, said, *named_in(brief).values())


def briefing_for_words(words: str, config: Configuration) -> str:
    briefing = briefing_for(Brief(Conversation([Said(words)]), open_catalogue(config)))
    return briefing.text if briefing else ""


def named_in(brief: Brief) -> dict[str, list[str]]:
    """The workshop's own keys for what the customer's words name."""
    subjects = dict.fromkeys(mention.subject for mention in brief.request.mentions)
    jobs = [subject.key for subject in subjects if subject.kind == "job"]
    categories = [subject.key for subject in subjects if subject.kind == "category"]
    categories += [category_key(name) for job in jobs for name in brief.config.jobs[job].needs]
    return {"named_jobs": jobs, "named_categories": list(dict.fromkeys(categories))}


def _tell_of_curation(config: Configuration) -> None:
    if not (accounts.can_send(config) and curation.standing(config.today()).is_due):
        return
    with audited(), translation.override(settings.LANGUAGE_CODE):
        if Publication.objects.filter(told_of_curation=False).update(told_of_curation=True):
            subject = _("The agent's memory is due for tidying") + f" · {config.workshop.name}"
            text = render_to_string("mail/curation.txt", {"link": link("owner:curation")})
            letters.notify(User.objects.filter(role=Role.OWNER), subject, text)
