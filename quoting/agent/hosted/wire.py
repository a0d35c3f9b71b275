"""Our transcript in the one shape that every host accepts, and their replies in ours."""

import json
import re
from base64 import b64encode
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, Field, FiniteFloat

from quoting.agent.hosted.hosts import Host
from quoting.agent.transcript import Call, Message, Reply, Usage

MAX_PROSE = 2000
MAX_ARGUMENTS = 20_000


def messages(transcript: Sequence[Message]) -> list[dict[str, Any]]:
    """The transcript as API messages. `prefix` and `index` are None so the SDK omits them."""
    sent: list[dict[str, Any]] = []
    unanswered: list[dict[str, Any]] = []
    for place, message in enumerate(transcript):
        if message.calls:
            # Our own ids: some hosts return ones that they would not take back.
            calls = [_call(f"c{place:04}{n:04}", call) for n, call in enumerate(message.calls)]
            sent.append({"role": "assistant", "tool_calls": calls, "prefix": None})
            unanswered = list(calls)
        elif message.role == "assistant":
            content = message.content.strip() or "…"
            sent.append({"role": "assistant", "content": content, "prefix": None})
        elif message.role == "tool":
            call = unanswered.pop(0)
            answers = {"tool_call_id": call["id"], "name": call["function"]["name"]}
            sent.append({"role": "tool", "content": message.content, **answers})
        elif message.pictures:
            text = {"type": "text", "text": message.content}
            sent.append({"role": "user", "content": [text, *map(_picture, message.pictures)]})
        else:
            sent.append({"role": message.role, "content": message.content})
    return sent


def _picture(jpeg: bytes) -> dict[str, Any]:
    url = f"data:image/jpeg;base64,{b64encode(jpeg).decode()}"
    return {"type": "image_url", "image_url": {"url": url}}


def _call(call_id: str, call: Call) -> dict[str, Any]:
    """The call with a valid name and arguments, since hosts validate even replayed calls."""
    name = call.name if re.fullmatch(r"[A-Za-z0-9_-]{1,64}", call.name) else "unknown"
    arguments = call.arguments if call.parsed is not None else "{}"
    function = {"name": name, "arguments": arguments}
    return {"id": call_id, "type": "function", "function": function, "index": None}


# The SDK's own types reject replies that hosts really send, such as one without `usage`.


class _Function(BaseModel):
    name: str | None = None
    arguments: Any = None


class _ToolCall(BaseModel):
    function: _Function


class _Chunk(BaseModel):
    text: str | None = None


class _Message(BaseModel):
    content: str | list[_Chunk] | None = None
    tool_calls: list[_ToolCall] | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = Field(None, le=10**9)
    completion_tokens: int | None = Field(None, le=10**9)


class _Served(BaseModel):
    id: str


class Models(BaseModel):
    data: list[_Served]


class _Embedding(BaseModel):
    index: int = 0
    embedding: list[FiniteFloat] = Field(min_length=1)


class Embeddings(BaseModel):
    data: list[_Embedding]

    def vectors(self, expected: int) -> list[list[float]]:
        found = [each.embedding for each in sorted(self.data, key=lambda each: each.index)]
        if len(found) != expected or len(set(map(len, found))) != 1:
            raise ValueError("not one vector of one size for each text")
        return found


class Completion(BaseModel):
    model: str | None = None
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None

    @property
    def failed(self) -> bool:
        return self.choices[0].finish_reason == "error"

    def as_reply(self, host: Host, warned: bool) -> Reply:
        choice = self.choices[0]
        content = choice.message.content or ""
        prose = content if isinstance(content, str) else "".join(c.text or "" for c in content)
        # Calls that were cut short may parse and still lack half the quote.
        cut = choice.finish_reason in ("length", "model_length")
        functions = [] if cut else [call.function for call in choice.message.tool_calls or ()]
        served = (self.model or "")[:200]
        return Reply(
            calls=tuple(Call((f.name or "")[:100], _as_text(f.arguments)) for f in functions),
            prose=prose[:MAX_PROSE],
            usage=self._usage(host),
            model=served,
            rerouted=warned or served.casefold() != host.model.casefold(),
        )

    def _usage(self, host: Host) -> Usage | None:
        usage = self.usage or _Usage()
        read, written = usage.prompt_tokens or 0, usage.completion_tokens or 0
        if read <= 0 or written < 0:
            return None
        return Usage(1, read + written, host.rates.cost(read, written))


def _as_text(arguments: object) -> str:
    text = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
    return text[:MAX_ARGUMENTS]
