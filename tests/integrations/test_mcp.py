"""Through the official client for the two transports, and in process for the gates."""

import json
from concurrent.futures import ThreadPoolExecutor

import anyio
import httpx2
import pytest
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from quoting.agent.tool_specs import tool_specs
from quoting.audit.models import Entry
from quoting.enquiries.models import Enquiry
from quoting.integrations import assistant
from quoting.integrations.assistant import LOCAL, Caller
from quoting.integrations.mcp_server import BRIEFING
from quoting.workshop import tokens
from quoting.workshop.models import Token
from tests.support.installation import MANAGE
from tests.support.pages import config
from tests.support.quotes import why
from tests.support.scripts import CHAIN, CHAIN_COST, RUSTY_CHAIN, entry

DRAFT = {"message": RUSTY_CHAIN, "jobs": [CHAIN]}


def run(talk):
    with ThreadPoolExecutor() as pool:  # a browser's event loop may own this thread
        return pool.submit(anyio.run, talk).result()


async def use_everything(client):
    names = [tool.name for tool in (await client.list_tools()).tools]
    assert names == ["search_catalogue", "get_price", "draft_quote"]
    priced = await client.call_tool("get_price", {"items": ["metro:CH-9", "metro:K7-12"]})
    text = priced.content[0].text
    assert "18.55" in text
    assert "REFUS_STOCK" in text
    assert not CHAIN_COST.search(text)
    assert (await client.call_tool("get_price", {"item": "x"})).is_error
    assert (await client.call_tool("draft_quote", DRAFT)).structured_content["total"] == "33.15"
    assert (await client.read_resource(BRIEFING)).contents[0].text.startswith("#")


def test_on_standard_input_and_over_http(installation):
    installation.with_demo()
    command = StdioServerParameters(
        command=MANAGE[0], args=[MANAGE[1], "mcp"], env=installation.env
    )

    async def on_standard_input():
        async with Client(command) as client:
            await use_everything(client)

    run(on_standard_input)
    whole, narrow = installation.python(
        "from quoting.workshop.tokens import create\n"
        "print(create('a', ['catalogue', 'draft', 'memory'], 'operator'))\n"
        "print(create('b', ['catalogue'], 'operator'))"
    ).split()

    with installation.serving() as site:

        def connect(secret, **options):
            http = httpx2.AsyncClient(headers={"Authorization": f"Bearer {secret}"}, timeout=60)
            return Client(streamable_http_client(f"{site.url}/mcp", http_client=http), **options)

        async def over_http():
            async with connect(whole) as client:
                await use_everything(client)
            async with connect(narrow, mode="legacy") as client:
                assert len((await client.list_tools()).tools) == 2
                assert (await client.call_tool("draft_quote", DRAFT)).is_error
                with pytest.raises(MCPError):
                    await client.read_resource(BRIEFING)

        run(over_http)
    entries = installation.audit_entries()
    assert {each["actor"] for each in entries if each["kind"] == "tool.call"} == {
        *("assistant", "token:1", "token:2")
    }


def test_the_look_ups_are_the_agents_own(demo):
    own = {spec["name"]: spec for spec in tool_specs(config())}
    assert assistant.tools(LOCAL)[:2] == [own["search_catalogue"], own["get_price"]]


def test_a_draft_waits_for_staff_even_when_quotes_go_out_alone(configure):
    configure(sending={"mode": "auto"})
    assistant.call(LOCAL, "draft_quote", DRAFT | {"email": "zoe@example.org"})
    enquiry = Enquiry.objects.get()
    assert why(enquiry) == ["from_an_assistant"]
    assert enquiry.quotes.get().status == "draft"


@pytest.mark.parametrize(
    "job",
    [
        entry("chaine", "chaîne 9 vitesses", "metro:CH-10"),
        entry("chaine", "chaîne 9 vitesses", "metro:INVENTED"),
        entry("chaine", "words that nobody said", "metro:CH-9"),
        CHAIN | {"unit_price": "1.00"},
    ],
    ids=range(4),
)
def test_the_verifier_refuses_what_it_would_refuse_the_agent(demo, job):
    result = assistant.call(LOCAL, "draft_quote", DRAFT | {"jobs": [job]})
    assert result.keys() & {"error", "rejected"}
    assert not Enquiry.objects.exists()
    assert json.loads(Entry.objects.filter(kind="tool.call").get().facts) == {"tool": "draft_quote"}


def test_an_assistant_that_repeats_itself_makes_one_draft(demo):
    token = tokens.find(tokens.create("a", ["draft"], "operator"))
    for _ in range(2):
        assistant.call(Caller(token.actor, token.scopes, token), "draft_quote", DRAFT)
    assert Enquiry.objects.get().quotes.count() == 1
    assert Entry.objects.filter(kind="tool.call").count() == 2


def test_http_wants_a_live_token(demo, client, owner_client):
    headers = {"Authorization": f"Bearer {tokens.create('a', ['catalogue'], 'operator')}"}
    assert (
        client.post("/mcp", b"x" * 200_001, "application/json", headers=headers).status_code == 413
    )
    tokens.revoke(Token.objects.get().pk, "operator")
    assert (
        client.post("/mcp", headers=headers).status_code
        == owner_client.post("/mcp").status_code
        == 401
    )
