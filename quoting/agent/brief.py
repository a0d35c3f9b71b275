"""Everything that a run knows before it starts."""

from quoting.agent.reading.request import Conversation, Request
from quoting.agent.shortlist import Shortlist
from quoting.catalogue.catalogue import Catalogue


class Brief:
    def __init__(self, conversation: Conversation, catalogue: Catalogue) -> None:
        self.conversation = conversation
        self.catalogue = catalogue
        self.config = catalogue.config
        self.request = Request(conversation, catalogue)
        self.memory = ""  # it informs a model, and no code reads it
        self.shortlist = Shortlist(self.request, catalogue)
