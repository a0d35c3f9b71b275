"""One question to a supplier's HTTP endpoint or MCP tool, within its timeout."""

import asyncio
import json
from collections.abc import AsyncIterator
from decimal import Decimal
from typing import Any
from urllib.parse import quote

import httpx2
from django.utils.translation import gettext as _

from quoting import write_lock
from quoting.workshop import network, transports
from quoting.workshop.errors import Refused
from quoting.workshop.sections import Source

MAX_BYTES = 2 * 1024 * 1024


def ask(source: Source, credential: str, query: str) -> Any:
    """The supplier's JSON. Raises Refused, in words that hold nothing of the credential."""
    write_lock.forbid("Asking a supplier")
    try:
        return asyncio.run(
            asyncio.wait_for(_ask(source, credential, query), source.timeout_seconds)
        )
    except TimeoutError:
        raise Refused(
            _("The supplier did not answer within %d s.") % source.timeout_seconds
        ) from None
    except Exception as error:  # whatever went wrong out there, there is no price
        if isinstance(cause := _first(error), Refused):
            raise cause from None
        message = _("The supplier gave no readable answer (%s).")
        raise Refused(message % type(cause).__name__) from None


async def _ask(source: Source, credential: str, query: str) -> Any:
    _check_scheme(httpx2.URL(source.url))
    is_bare_token = source.header.lower() == "authorization" and " " not in credential
    value = f"Bearer {credential}" if is_bare_token else credential
    headers = {source.header: value} if credential and "{key}" not in source.url else {}
    source = source.model_copy(
        update={"url": source.url.replace("{key}", quote(credential, safe=""))}
    )
    async with _BoundedClient(
        headers=headers, transport=transports.guarded_async(), trust_env=False, timeout=None
    ) as client:
        read = _from_endpoint if source.kind == "http" else _from_tool
        return json.loads(await read(client, source, query), parse_float=Decimal)


class _BoundedClient(httpx2.AsyncClient):
    """Counts what an answer unpacks to, whoever reads it: our code or the MCP library."""

    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        reply = await super().send(request, **options | {"stream": True})
        headers = reply.headers.copy()
        headers.pop("content-encoding", None)
        bounded = httpx2.Response(
            reply.status_code, headers=headers, stream=_BoundedBody(reply), request=request
        )
        if not options.get("stream"):
            await bounded.aread()
        return bounded


class _BoundedBody(httpx2.AsyncByteStream):
    def __init__(self, reply: httpx2.Response) -> None:
        self._reply = reply

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._reply.aiter_bytes():
            if (size := size + len(chunk)) > MAX_BYTES:
                raise Refused(_("The supplier's answer is larger than the limit of 2 MB."))
            yield chunk

    async def aclose(self) -> None:
        await self._reply.aclose()


async def _from_endpoint(client: httpx2.AsyncClient, source: Source, query: str) -> bytes:
    async with client.stream("GET", source.url.replace("{query}", quote(query, safe=""))) as reply:
        if reply.status_code != 200:
            raise Refused(_("The supplier answered HTTP %d.") % reply.status_code)
        return await reply.aread()


async def _from_tool(client: httpx2.AsyncClient, source: Source, query: str) -> str:
    # Slow to import, and few workshops use it.
    import mcp
    from mcp.client.streamable_http import streamable_http_client
    from mcp.types import TextContent

    async with mcp.Client(streamable_http_client(source.url, http_client=client)) as server:
        result = await server.call_tool(source.tool, {source.argument: query})
    if result.is_error:
        raise Refused(_("The supplier's tool “%s” returned an error.") % source.tool)
    if result.structured_content is not None:
        return json.dumps(result.structured_content)
    texts = [block.text for block in result.content if isinstance(block, TextContent)]
    return texts[0] if len(texts) == 1 else f"[{','.join(texts)}]"


def _check_scheme(url: httpx2.URL) -> None:
    if url.scheme != "https" and not network.is_allowlisted(url.host, url.port or 80):
        raise Refused(
            _("A supplier must be reached over https, unless it is in CHIFFREUR_PRIVATE_HOSTS.")
        )


def _first(error: BaseException) -> BaseException:
    return _first(error.exceptions[0]) if isinstance(error, ExceptionGroup) else error
