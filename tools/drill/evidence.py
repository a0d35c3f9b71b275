"""What the drill's servers saw and what the database holds, once the work has ended."""

import json
import re
from dataclasses import dataclass
from decimal import Decimal
from email import message_from_bytes, policy
from pathlib import Path
from subprocess import CompletedProcess
from typing import NamedTuple

from tools.drill.customers import Customers
from tools.drill.deployments import Deployment
from tools.drill.plan import Request
from tools.drill.servers import Call


class Enquiry(NamedTuple):
    email: str
    state: str
    causes: list[str]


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
    requests: list[Request]
    enquiries: list[Enquiry]
    quotes: list[Quote]
    letters: list[Letter]
    mails: list[Mail]
    calls: list[Call]
    site: str
    bad_pages: list[tuple[int, int]]
    audit: CompletedProcess[str]  # the run of `audit verify`
    statuses: dict[str, int]
    seen: list[str]  # the processes with a heartbeat
    worker_files: list[Path]  # files that a worker left in its own data folder
    violations: list[str]
    imports: list[str]  # their states
    calls_without_memory: int


def gather(deployment: Deployment, customers: Customers) -> Evidence:
    statuses = deployment.stop()
    customer = "enquiries_enquiry e JOIN enquiries_customer c ON c.id = e.customer_id"
    enquiries = deployment.rows(f"SELECT email, state, CAST(findings AS text) FROM {customer}")
    quotes = deployment.rows(
        f"SELECT email, sequence, gross FROM {customer} JOIN quotes_quote q "
        "ON q.enquiry_id = e.id WHERE sequence IS NOT NULL ORDER BY year, sequence"
    )
    letters = deployment.rows('SELECT message_id, "to", delivery FROM flows_letter')
    return Evidence(
        requests=deployment.requests,
        enquiries=[
            Enquiry(email, state, [each["code"] for each in json.loads(findings)])
            for email, state, findings in enquiries
        ],
        quotes=[Quote(email, sequence, Decimal(str(gross))) for email, sequence, gross in quotes],
        letters=[Letter(*row) for row in letters],
        mails=list(map(_read, deployment.smtp.received)),
        calls=deployment.host.calls,
        site=deployment.site.url,
        bad_pages=customers.bad_pages,
        audit=deployment.installation.run("audit", "verify", check=False),
        statuses=statuses,
        seen=[process for (process,) in deployment.rows("SELECT process FROM flows_heartbeat")],
        worker_files=[path for path in deployment.folder.glob("worker-*/**/*") if path.is_file()],
        violations=deployment.host.violations,
        imports=[state for (state,) in deployment.rows("SELECT state FROM flows_importjob")],
        calls_without_memory=deployment.count("""audit_entry WHERE facts LIKE '%"memory":""%'"""),
    )


def _read(raw: bytes) -> Mail:
    message = message_from_bytes(raw, policy=policy.default)
    body = message.get_body(["plain"])
    assert body
    text = body.get_content()
    number = "".join(file.get_filename("") for file in message.iter_attachments())
    total = Decimal(re.findall(r"\d+,\d\d", text)[0].replace(",", ".")) if number else None
    site = re.findall(r"http://[^/]+", text)[0]
    return Mail(message["Message-ID"], message["To"], number, total, site)
