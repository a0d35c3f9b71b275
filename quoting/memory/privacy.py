"""The memory's privacy gate, told of this workshop's customers and of its own words."""

from collections.abc import Collection

from django.db.models import Count, Max

from brain.privacy.gate import Gate
from quoting.enquiries.models import Customer
from quoting.workshop import editing, versions
from quoting.workshop.configuration import Configuration

RECENT_CUSTOMERS = 5000  # whose names each write looks for; `brain check` looks for all


def gate(config: Configuration, customers: int | None = RECENT_CUSTOMERS) -> Gate:
    names = Customer.objects.exclude(name="").order_by("-pk").values_list("name", flat=True)
    own = config.workshop
    allowed = (own.name, own.address, own.email, own.phone, config.mail.address)
    trade = [text for job in config.job for text in (job.key, job.label, *job.keywords)]
    trade += [text for supplier in config.supplier for text in (supplier.key, supplier.name)]
    trade += config.category_names.values()
    return Gate(names[:customers], allowed, trade, config.memory.not_customers or ())


def state() -> str:
    """A value that changes whenever the gate might judge the same text otherwise."""
    version = versions.latest()
    return repr((version and version.number, Customer.objects.aggregate(Max("pk"), Count("pk"))))


def clear_names(names: Collection[str], actor: str) -> None:
    """Let these names through the gate, on the owner's word that they are no customer's."""

    def edit(document: editing.Document) -> None:
        known = document["memory"].get("not_customers", ())
        document["memory"]["not_customers"] = list(dict.fromkeys((*known, *names)))

    if names:
        editing.change(actor, edit)
