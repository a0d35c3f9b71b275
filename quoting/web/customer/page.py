"""The customer's one page, which always shows where things stand now."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from quoting.enquiries.models import Enquiry, State, with_enclosures
from quoting.enquiries.states import WAITING_FOR_STAFF
from quoting.flows import consent, intake
from quoting.quotes import orders, revisions
from quoting.quotes.document import document_of, summed
from quoting.quotes.models import Standing, Status
from quoting.web.customer.forms import AnswerForm
from quoting.web.selection import SelectionForm
from quoting.workshop import versions
from quoting.workshop.configuration import Configuration


def enquiry_of(token: str) -> Enquiry:
    return get_object_or_404(Enquiry.objects.select_related("customer"), token=token)


def answer_form(enquiry: Enquiry, *sent: Any) -> AnswerForm:
    last = enquiry.shared().last()
    if last is None or enquiry.state == State.SET_ASIDE:
        return AnswerForm(*sent, questions=[])
    is_overtaken = enquiry.quotes.filter(status=Status.ISSUED, created_at__gt=last.created_at)
    return AnswerForm(
        *sent, questions=last.questions if last.questions and not is_overtaken else []
    )


def show(request: HttpRequest, enquiry: Enquiry, **more: Any) -> HttpResponse:
    context = {
        "enquiry": enquiry,
        "conversation": list(with_enclosures(enquiry.shared())),
        "form": answer_form(enquiry),
        "with_staff": enquiry.state in WAITING_FOR_STAFF,
        "person_asked": intake.wants_a_person(enquiry),
        **standing(request, enquiry, versions.current().config),
        **more,
    }
    is_poll = bool(getattr(request, "htmx", False))
    return render(request, "customer/_status.html" if is_poll else "customer/enquiry.html", context)


def standing(
    request: HttpRequest, enquiry: Enquiry, config: Configuration, for_staff: bool = False
) -> dict[str, Any]:
    """The quote and the order, for the customer or the desk, which can record a late yes."""
    context: dict[str, Any] = {}
    if quote := revisions.current(enquiry):
        is_open = not hasattr(quote, "order")
        context = {"quote": quote, "devis": document_of(quote)}
        if is_open and quote.has_expired(config.today()):
            context |= {"has_expired": True, "is_renewing": consent.is_renewing(enquiry)}
        if is_open and (for_staff or "has_expired" not in context):
            context["selection"] = SelectionForm(request.POST or None, quote)
    order = enquiry.orders.select_related("quote").last()
    if order and order.standing == Standing.WITHDRAWN:
        context["withdrawn"] = order
    elif order and order.standing == Standing.IN_FORCE:
        selection = orders.selection_of(order)
        context |= {"order": order, "taken": selection.taken, "order_sums": summed(selection)}
        context["withdrawal"] = orders.withdrawal(order, config)
        context["waits_until"] = orders.waits_until(order, config)
    return context
