"""The only ways that a quote or a question reaches a customer. Call these in `audited()`."""

from quoting.agent.findings import finding
from quoting.enquiries import search, states
from quoting.enquiries.models import Enquiry, Message, State
from quoting.flows import routing
from quoting.flows.links import link
from quoting.flows.post import letters
from quoting.quotes import revisions
from quoting.quotes.models import Quote
from quoting.workshop.versions import Version


def send_quote(enquiry: Enquiry, quote: Quote, version: Version, actor: str) -> None:
    quote.enquiry = enquiry
    revisions.issue(quote, version, actor, link("customer:enquiry", enquiry.token))
    search.index(enquiry, quote.number)
    enquiry.closing_note = ""
    states.move(enquiry, State.QUOTED)
    letters.send("quote", enquiry, actor, quote=quote)


def send_question(enquiry: Enquiry, message: Message, actor: str) -> None:
    if routing.is_out_of_reach(enquiry):
        routing.to_staff(enquiry, finding("must_call"))
        return
    routing.to_rest(enquiry)
    letters.send("reply" if message.text else "question", enquiry, actor, message=message)
