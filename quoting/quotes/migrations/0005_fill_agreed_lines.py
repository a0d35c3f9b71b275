"""Says of each stored order line what was agreed and finished, and of each quote when it left."""

import json
from datetime import timedelta
from typing import Any

from django.db import migrations, models


def date_issues(apps: Any, editor: Any) -> None:
    quotes = apps.get_model("quotes", "Quote").objects.using(editor.connection.alias)
    entries = apps.get_model("audit", "Entry").objects.using(editor.connection.alias)
    quotes.exclude(sequence=None).update(issued_at=models.F("created_at"))
    by_staff = entries.filter(kind="quote.issued").exclude(actor="agent")
    for enquiry, at, facts in list(by_staff.values_list("enquiry_id", "at", "facts")):
        quotes.filter(enquiry=enquiry, revision=json.loads(facts)["revision"]).update(issued_at=at)


def fill_order_lines(apps: Any, editor: Any) -> None:
    orders = apps.get_model("quotes", "Order").objects.using(editor.connection.alias)
    lines = apps.get_model("quotes", "OrderLine").objects.using(editor.connection.alias)
    ready_at = orders.filter(pk=models.OuterRef("order")).values("ready_at")
    lines.update(agreed_in=models.F("order"), finished_at=models.Subquery(ready_at))
    orders.filter(standing="withdrawn").update(withdrawn_gross=models.F("gross"))
    lines.exclude(order__standing="in_force").update(state="ended")
    for order in orders.filter(standing="withdrawn").exclude(ready_at=None):
        if not orders.filter(enquiry=order.enquiry_id, pk__gt=order.pk).exists():
            was_due = order.starts_early or order.ready_at - order.accepted_at > timedelta(days=15)
            owed = order.lines.all() if was_due else order.lines.filter(line__kind="part")
            owed.update(state="owed")


def link_open_revisions(apps: Any, editor: Any) -> None:
    """A revision that is on offer repeats the ordered lines that it left as they were."""
    quotes = apps.get_model("quotes", "Quote").objects.using(editor.connection.alias)
    for quote in quotes.filter(status="issued", order=None, enquiry__orders__standing="in_force"):
        order = quote.enquiry.orders.get(standing="in_force")
        quotes.filter(pk=quote.pk).update(builds_on=order.quote_id)
        for old in (each.line for each in order.lines.filter(second_hand=False)):
            same = {
                name: getattr(old, name) for name in ("item", "label", "quantity", "unit_price")
            }
            if line := quote.lines.filter(agreed=None, **same).first():
                quote.lines.filter(pk=line.pk).update(agreed=old)


class Migration(migrations.Migration):
    dependencies = [("audit", "0004_kind_by_date"), ("quotes", "0004_agreed_lines")]

    operations = [
        migrations.RunPython(date_issues),
        migrations.RunPython(fill_order_lines),
        migrations.RunPython(link_open_revisions),
    ]
