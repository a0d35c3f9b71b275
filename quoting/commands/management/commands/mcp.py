from typing import Any

from quoting.commands.base import ChiffreurCommand
from quoting.integrations.mcp_server import serve_stdio
from quoting.memory import routine


class Command(ChiffreurCommand):
    help = "Serve the catalogue, drafts and the memory's briefing over MCP, on standard input."

    def run(self, **options: Any) -> None:
        routine.catch_up(self.stderr.write)
        serve_stdio()
