from django.core.paginator import Paginator
from django.db.models import OuterRef, Subquery, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache

from quoting.audit.search import search
from quoting.enquiries.models import Enquiry, Message, Photo, State, with_photo_ids
from quoting.enquiries.states import WAITING_FOR_STAFF
from quoting.flows.progress import work_so_far
from quoting.quotes.models import Quote, Status
from quoting.web.desk.forms import SetAsideForm
from quoting.web.desk.trace import in_words
from quoting.workshop import versions

PAGE = 50
TABS = {
    "todo": (_("To do"), WAITING_FOR_STAFF),
    "open": (_("In progress"), (State.WORKING, State.ASKED)),
    "sent": (_("Sent"), (State.QUOTED,)),
    "closed": (_("Closed"), (State.SET_ASIDE,)),
}


@never_cache
def queue(request: HttpRequest) -> HttpResponse:
    tab = asked if (asked := request.GET.get("tab", "")) in TABS else "todo"
    first_message = Message.objects.filter(enquiry=OuterRef("pk")).values("text")[:1]
    quotes = Quote.objects.filter(enquiry=OuterRef("pk")).exclude(status=Status.WITHDRAWN)
    enquiries = (
        Enquiry.objects.filter(state__in=TABS[tab][1])
        .select_related("customer")
        .annotate(
            text=Subquery(first_message), total=Subquery(quotes.reverse().values("gross")[:1])
        )
        .order_by("state_since" if tab == "todo" else "-state_since")
    )
    page = Paginator(enquiries, PAGE).get_page(request.GET.get("page"))
    return render(request, "desk/queue.html", {"tabs": TABS, "tab": tab, "page": page})


@never_cache
def enquiry(request: HttpRequest, pk: int) -> HttpResponse:
    enquiry = get_object_or_404(Enquiry.objects.select_related("customer"), pk=pk)
    conversation = list(with_photo_ids(enquiry))
    context = {
        "enquiry": enquiry,
        "conversation": conversation,
        "held": next((message for message in conversation if message.held), None),
        "quote": enquiry.quotes.exclude(status=Status.WITHDRAWN).last(),
        "with_staff": enquiry.state in WAITING_FOR_STAFF,
        "set_aside_form": SetAsideForm(),
    }
    if enquiry.state == State.HANDED_OVER:
        context["progress"] = work_so_far(enquiry, versions.current().config)
    return render(request, "desk/enquiry.html", context)


@never_cache
def trace(request: HttpRequest, pk: int) -> HttpResponse:
    enquiry = get_object_or_404(Enquiry, pk=pk)
    usage = enquiry.runs.aggregate(calls=Sum("turns"), tokens=Sum("tokens"), cost=Sum("cost"))
    context = {"enquiry": enquiry, "events": in_words(search(enquiry=enquiry.pk)), "usage": usage}
    return render(request, "desk/trace.html", context)


@never_cache
def photo(request: HttpRequest, pk: int) -> HttpResponse:
    return HttpResponse(get_object_or_404(Photo, pk=pk).jpeg, content_type="image/jpeg")
