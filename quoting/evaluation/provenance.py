"""From an amount on a quote back to everything that produced it."""

import json
from typing import NamedTuple

from quoting.audit.log import AGENT
from quoting.audit.models import Entry
from quoting.enquiries.models import Channel
from quoting.quotes.models import Line

REPLIES = ("model.reply", "reader.reply")


class Provenance(NamedTuple):
    turn: int | None  # None if a person or another assistant chose the line
    entries: list[Entry]  # the import, the reply, the tool call and the pricing


def provenance(line: Line) -> Provenance:
    if line.agreed:
        return provenance(line.agreed)
    quote = line.quote
    entries = list(Entry.objects.filter(enquiry_id=quote.enquiry_id).select_related("personal"))
    facts = {entry.number: json.loads(entry.facts) for entry in entries}

    def last(before: Entry, *kinds: str, **wanted: object) -> Entry:
        return next(
            entry
            for entry in reversed(entries)
            if entry.number <= before.number
            and entry.kind in kinds
            and facts[entry.number].items() >= wanted.items()
        )

    priced = last(entries[-1], "quote.drafted", revision=quote.revision)
    source = line.derivation.get("list", {}).get("number")
    imported = Entry.objects.filter(kind="catalogue.imported", facts__contains=f'"list":{source},')
    supplied = [
        entry
        for entry in entries
        if entry.kind in ("refusal.settled", "refusal.corrected")
        and facts[entry.number]["item"] == line.item
    ]
    grounds = [*imported[:1], *supplied]
    if quote.enquiry.channel == Channel.ASSISTANT and not quote.enquiry.runs.exists():
        return Provenance(None, [*grounds, last(priced, "tool.call"), priced])
    if quote.author != AGENT:
        return Provenance(None, [*grounds, priced])
    call = last(priced, "tool.call", tool="submit_quote")
    reply = last(call, *REPLIES)
    turn = sum(
        entry.kind == reply.kind and entry.number <= reply.number
        for entry in entries
        if facts[entry.number].get("run") == facts[reply.number]["run"]
    )
    return Provenance(turn, [*grounds, reply, call, priced])
