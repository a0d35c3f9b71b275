"""What the peers saw and what the database holds, once all is quiet."""

import json
import re
from dataclasses import dataclass
from decimal import Decimal
from email import message_from_bytes, policy
from typing import NamedTuple


class Enquiry(NamedTuple):
    email: str
    state: str
    causes: list


class Quote(NamedTuple):
    email: str
    sequence: int
    total: Decimal


class Letter(NamedTuple):
    message_id: str
    to: str
    delivery: str


class Mail(NamedTuple):
    message_id: str
    to: str
    number: str  # of the quote that it carries
    total: Decimal | None
    site: str  # that its link leads to


@dataclass
class Evidence:
    requests: list
    enquiries: list
    quotes: list
    letters: list
    mails: list
    calls: list
    site: str
    bad_pages: list
    audit: object  # the run of `audit verify`
    statuses: dict
    seen: list  # the processes with a heartbeat
    strays: list  # files that a worker left in its own data folder
    violations: list
    imports: list  # their states
    calls_without_memory: int


def gather(stage, customers):
    statuses = stage.stop()
    customer = "enquiries_enquiry e JOIN enquiries_customer c ON c.id = e.customer_id"
    enquiries = stage.rows(f"SELECT email, state, CAST(findings AS text) FROM {customer}")
    quotes = stage.rows(
        f"SELECT email, sequence, gross FROM {customer} JOIN quotes_quote q "
        "ON q.enquiry_id = e.id WHERE sequence IS NOT NULL ORDER BY year, sequence"
    )
    letters = stage.rows('SELECT message_id, "to", delivery FROM flows_letter')
    return Evidence(
        requests=stage.requests,
        enquiries=[
            Enquiry(email, state, [each["code"] for each in json.loads(findings)])
            for email, state, findings in enquiries
        ],
        quotes=[Quote(email, sequence, Decimal(str(gross))) for email, sequence, gross in quotes],
        letters=[Letter(*row) for row in letters],
        mails=list(map(_read, stage.post.received)),
        calls=stage.host.calls,
        site=stage.site.url,
        bad_pages=customers.bad_pages,
        audit=stage.installation.run("audit", "verify", check=False),
        statuses=statuses,
        seen=[process for (process,) in stage.rows("SELECT process FROM flows_heartbeat")],
        strays=[path for path in stage.folder.glob("worker-*/**/*") if path.is_file()],
        violations=stage.host.violations,
        imports=[state for (state,) in stage.rows("SELECT state FROM flows_importjob")],
        calls_without_memory=stage.count("""audit_entry WHERE facts LIKE '%"memory":""%'"""),
    )


def _read(raw):
    message = message_from_bytes(raw, policy=policy.default)
    text = message.get_body(["plain"]).get_content()
    number = "".join(file.get_filename() for file in message.iter_attachments())
    total = Decimal(re.search(r"\d+,\d\d", text)[0].replace(",", ".")) if number else None
    site = re.search(r"http://[^/]+", text)[0]
    return Mail(message["Message-ID"], message["To"], number, total, site)
