import sys
from pathlib import Path
from typing import Any

from django.core.management import CommandParser
from django.utils.translation import gettext as _

from quoting.commands.base import ChiffreurCommand, add_json_option
from quoting.inbox.ingestion import ingest
from quoting.inbox.models import MailKind
from quoting.mail.parsing import MAX_BYTES
from quoting.workshop import versions
from quoting.workshop.files import opened


class Command(ChiffreurCommand):
    help = "Store mails and queue their work."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        ingesting = actions.add_parser("ingest", help="store each .eml file and queue its work")
        ingesting.add_argument("files", nargs="+", metavar="FILE", help="- for standard input")
        add_json_option(ingesting)

    def run(self, **options: Any) -> None:
        versions.current()
        for name in options["files"]:  # a misspelt name must stop us before anything is stored
            if name != "-":
                with opened(Path(name)):
                    pass
        for name in options["files"]:
            row, is_new = ingest(_content(name))
            result = {
                "file": name,
                "kind": row.kind if is_new else "duplicate",
                "from": row.sender,
                "subject": row.subject,
                "text": row.own_words,
                "enquiry": row.enquiry_id,
                "problem": row.problem,
            }
            if options["json"]:
                self.write_json(result)
            else:
                kind = MailKind(row.kind).label if is_new else _("Already stored")
                facts = (name, str(kind), row.sender, row.subject, row.problem)
                self.stdout.write(" · ".join(filter(None, facts)))


def _content(name: str) -> bytes:
    """The mail's bytes, up to one past the limit, which is enough to set it aside."""
    if name == "-":
        content = sys.stdin.buffer.read(MAX_BYTES + 1)
        while sys.stdin.buffer.read(1 << 20):  # a mail server takes a closed pipe for a failure
            pass
        return content
    with opened(Path(name)) as file:
        return file.read(MAX_BYTES + 1)
