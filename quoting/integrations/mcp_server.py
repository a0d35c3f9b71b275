"""assistant.py, spoken as MCP. The SDK is slow to import, so import this only to serve."""

import json
from collections.abc import Mapping
from typing import Any

import anyio
import httpx2
from asgiref.sync import async_to_sync, sync_to_async
from mcp import MCPError, types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from quoting.agent.transcript import ToolSpec
from quoting.integrations import assistant
from quoting.integrations.assistant import Caller
from quoting.workshop.errors import Refused
from quoting.workshop.models import Scope

BRIEFING = "chiffreur://memory/briefing"
TIMEOUT_SECONDS = 60


def server_for(caller: Caller) -> Server[Any]:
    async def list_tools(context: Any, params: Any) -> types.ListToolsResult:
        specs = await sync_to_async(assistant.tools)(caller)
        return types.ListToolsResult(tools=[_tool(spec) for spec in specs])

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        result = await sync_to_async(assistant.call)(caller, params.name, params.arguments or {})
        return types.CallToolResult(
            content=[types.TextContent(text=json.dumps(result, ensure_ascii=False))],
            structured_content=result,
            is_error="error" in result or "rejected" in result,
        )

    async def list_resources(context: Any, params: Any) -> types.ListResourcesResult:
        description = "What the workshop's agent reads at the start of a run."
        memory = types.Resource(
            uri=BRIEFING, name="briefing", description=description, mime_type="text/markdown"
        )
        return types.ListResourcesResult(
            resources=[memory] if Scope.MEMORY in caller.scopes else []
        )

    async def read_resource(
        context: Any, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        try:
            if str(params.uri) != BRIEFING:
                raise Refused("There is no such resource.")
            text = await sync_to_async(assistant.briefing)(caller)
        except Refused as error:
            raise MCPError(types.INVALID_PARAMS, str(error)) from error
        content = types.TextResourceContents(uri=BRIEFING, text=text, mime_type="text/markdown")
        return types.ReadResourceResult(contents=[content])

    return Server(
        "chiffreur",
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_resources=list_resources,
        on_read_resource=read_resource,
    )


@async_to_sync
async def serve_stdio() -> None:
    server = server_for(assistant.LOCAL)
    async with stdio_server() as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())


@async_to_sync
async def answer_post(caller: Caller, headers: Mapping[str, str], body: bytes) -> httpx2.Response:
    """One stateless exchange with the SDK's own HTTP application, inside this process."""
    manager = StreamableHTTPSessionManager(server_for(caller), json_response=True, stateless=True)
    transport = httpx2.ASGITransport(manager.handle_request)
    with anyio.fail_after(TIMEOUT_SECONDS):
        async with manager.run(), httpx2.AsyncClient(transport=transport) as client:
            return await client.post("http://chiffreur/mcp", headers=headers, content=body)


def _tool(spec: ToolSpec) -> types.Tool:
    name, description = spec["name"], spec["description"]
    return types.Tool(name=name, description=description, input_schema=spec["parameters"])
