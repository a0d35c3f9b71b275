from typing import Any

from quoting.flows.management.base import ChiffreurCommand
from quoting.flows.memory import routine
from quoting.flows.outside.mcp_server import serve_stdio


class Command(ChiffreurCommand):
    help = "Serve the catalogue, drafts and the memory's briefing over MCP, on standard input."

    def run(self, **options: Any) -> None:
        routine.catch_up(self.stderr.write)
        serve_stdio()
