"""One question to a supplier's HTTP endpoint or MCP tool, within its timeout."""

import asyncio
import json
from decimal import Decimal
from ipaddress import ip_address
from typing import Any
from urllib.parse import quote, urlsplit

import httpx2
from django.conf import settings
from django.utils.translation import gettext as _

from quoting.workshop.errors import Refused
from quoting.workshop.sections import Source

MAX_BYTES = 2 * 1024 * 1024


def ask(source: Source, credential: str, query: str) -> Any:
    """The supplier's JSON. Raises Refused, in words that hold nothing of the credential."""
    try:
        return asyncio.run(
            asyncio.wait_for(_ask(source, credential, query), source.timeout_seconds)
        )
    except Refused:
        raise
    except TimeoutError:
        raise Refused(
            _("The supplier did not answer within %d s.") % source.timeout_seconds
        ) from None
    except Exception as error:  # whatever went wrong out there, there is no price
        raise Refused(_("The supplier gave no readable answer (%s).") % _kind(error)) from None


async def _ask(source: Source, credential: str, query: str) -> Any:
    await _check_address(source.url)
    is_bare_token = source.header.lower() == "authorization" and " " not in credential
    value = f"Bearer {credential}" if is_bare_token else credential
    headers = {source.header: value} if credential and "{key}" not in source.url else {}
    source = source.model_copy(
        update={"url": source.url.replace("{key}", quote(credential, safe=""))}
    )
    async with httpx2.AsyncClient(headers=headers, trust_env=False, timeout=None) as client:
        read = _from_endpoint if source.kind == "http" else _from_tool
        return json.loads(await read(client, source, query), parse_float=Decimal)


async def _from_endpoint(client: httpx2.AsyncClient, source: Source, query: str) -> bytes:
    body = bytearray()
    async with client.stream("GET", source.url.replace("{query}", quote(query, safe=""))) as reply:
        if reply.status_code != 200:
            raise Refused(_("The supplier answered HTTP %d.") % reply.status_code)
        async for chunk in reply.aiter_bytes():
            body += chunk
            if len(body) > MAX_BYTES:
                raise Refused(_("The supplier's answer is larger than the limit of 2 MB."))
    return bytes(body)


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


async def _check_address(url: str) -> None:
    """An address typed on a page must not become a way into the server's own network."""
    if settings.PRIVATE_SOURCES:
        return
    address = urlsplit(url)
    found = await asyncio.get_running_loop().getaddrinfo(address.hostname, None)
    if address.scheme != "https" or not all(ip_address(each[4][0]).is_global for each in found):
        raise Refused(
            _(
                "A supplier must be reached over https, on a public address. "
                "The operator can allow others with CHIFFREUR_PRIVATE_SOURCES=1."
            )
        )


def _kind(error: BaseException) -> str:
    return _kind(error.exceptions[0]) if isinstance(error, ExceptionGroup) else type(error).__name__
