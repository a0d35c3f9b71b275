"""What the memory has to say of one request."""

from quoting.agent.brief import Brief
from quoting.agent.request import Conversation
from quoting.agent.second_opinion.opinion import LIKELY
from quoting.agent.shortlist import categories_of
from quoting.catalogue.specifications.wanted import Said
from quoting.catalogue.store import open_catalogue
from quoting.memory import published
from quoting.workshop.configuration import Configuration


def briefing_for(brief: Brief) -> published.Briefing | None:
    return published.briefing(
        brief.catalogue.day, brief.conversation.text, *named_in(brief).values()
    )


def briefing_for_words(words: str, config: Configuration) -> str:
    briefing = briefing_for(Brief(Conversation([Said(words)]), open_catalogue(config)))
    return briefing.text if briefing else ""


def named_in(brief: Brief) -> dict[str, list[str]]:
    """The workshop's own keys for what the customer's words name."""
    if not brief.conversation.text:
        return {"named_jobs": [], "named_categories": []}
    opinion, config = brief.request.opinion, brief.config
    named = [key for key, each in opinion.subjects.items() if each.is_named or each.asked > LIKELY]
    jobs = [key for key in named if key in config.jobs]
    categories = [key for subject in named for key in categories_of(subject, config)]
    categories += brief.request.unknown_categories
    return {"named_jobs": jobs, "named_categories": list(dict.fromkeys(categories))}
