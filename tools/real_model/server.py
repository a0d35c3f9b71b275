"""Serve a small Llama-style model on loopback, one thread, for `python -m tools.real_model`.

Left free, such a model only writes prose, which tests nothing. So its first answer must be a quote
of one listed job, with one listed part if the job needs any, and the whole message as evidence.
The model picks the job, the part and the quantities: plausible quotes, and often wrong.
Needs torch, safetensors and tokenizers, which Chiffreur does not.
"""

import json
import sys
from collections.abc import Iterable
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import takewhile
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch.nn import functional


def common_prefix(*sequences: list[int]) -> list[int]:
    columns = takewhile(lambda column: len(set(column)) == 1, zip(*sequences, strict=False))
    return [column[0] for column in columns]


class Llama:
    def __init__(self, folder: Path) -> None:
        self.config = json.loads((folder / "config.json").read_text())
        self.weights = load_file(folder / "model.safetensors")
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.width = self.config["hidden_size"] // self.config["num_attention_heads"]
        shape = (self.config["num_hidden_layers"], 2, 1, self.config["num_key_value_heads"])
        self.cache = torch.zeros(*shape, 8192, self.width, dtype=torch.bfloat16)
        self.cached: list[int] = []

    def encode(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text).ids)

    def logits(self, tokens: list[int]) -> torch.Tensor:
        start, end = len(common_prefix(self.cached, tokens[:-1])), len(tokens)
        self.cached, places = tokens, torch.arange(start, end)[:, None]
        angles = places / self.config["rope_theta"] ** (torch.arange(0, self.width, 2) / self.width)
        cos, sin = angles.cos().repeat(1, 2).bfloat16(), angles.sin().repeat(1, 2).bfloat16()
        mask = torch.arange(end) <= places

        def norm(x: torch.Tensor, name: str) -> torch.Tensor:
            weight = self.weights[f"model.{name}.weight"]
            return functional.rms_norm(x, weight.shape, weight, self.config["rms_norm_eps"])

        def project(x: torch.Tensor, name: str) -> torch.Tensor:
            return functional.linear(x, self.weights[f"model.{name}_proj.weight"])

        def heads(x: torch.Tensor, name: str) -> torch.Tensor:
            return project(x, name).view(1, len(x), -1, self.width).transpose(1, 2)

        def rotate(x: torch.Tensor) -> torch.Tensor:
            first, second = x.chunk(2, -1)
            return x * cos + torch.cat([-second, first], -1) * sin

        embeddings = self.weights["model.embed_tokens.weight"]
        x = embeddings[tokens[start:]]
        for number, (keys, values) in enumerate(self.cache[..., :end, :]):
            layer = f"layers.{number}"
            h = norm(x, f"{layer}.input_layernorm")
            keys[:, :, start:] = rotate(heads(h, f"{layer}.self_attn.k"))
            values[:, :, start:] = heads(h, f"{layer}.self_attn.v")
            queries = rotate(heads(h, f"{layer}.self_attn.q"))
            h = functional.scaled_dot_product_attention(
                queries, keys, values, mask, enable_gqa=True
            )
            x = x + project(h[0].transpose(0, 1).flatten(1), f"{layer}.self_attn.o")
            h = norm(x, f"{layer}.post_attention_layernorm")
            h = functional.silu(project(h, f"{layer}.mlp.gate")) * project(h, f"{layer}.mlp.up")
            x = x + project(h, f"{layer}.mlp.down")
        return functional.linear(norm(x[-1:], "norm"), embeddings)[0].float()


class Writer:
    def __init__(self, model: Llama, prompt: list[int], temperature: float) -> None:
        self.model, self.prompt, self.temperature, self.text = model, prompt, temperature, ""

    def write(self, *options: str) -> str:
        """The model picks among the options, token by token. Returns the one it wrote."""
        left = {option: self.model.encode(self.text + option) for option in options}
        while len(left) > 1:
            shared = common_prefix(*left.values())
            nexts = sorted({tokens[len(shared)] for tokens in left.values()})
            odds = (self.model.logits(self.prompt + shared)[nexts] / self.temperature).softmax(0)
            token = nexts[torch.multinomial(odds, 1)]
            left = {each: tokens for each, tokens in left.items() if tokens[len(shared)] == token}
        [chosen] = left
        self.text += chosen
        return chosen

    def field(self, name: str, values: Iterable[object]) -> object:
        """Write one JSON field. Options end on the next key's quote, as the model's tokens do."""
        options = {f'{name}":{json.dumps(v, ensure_ascii=False)},"': v for v in values}
        return options[self.write(*options)]


def write_call(writer: Writer, request: str, is_first: bool) -> Any:
    rows = [json.loads(line) for line in request.splitlines() if line.startswith("{")]
    jobs, items, said = ([r[key] for r in rows if key in r] for key in ("job", "item", "customer"))
    quote = '{"name":"submit_quote","arguments":{"jobs":[{"'
    give_up = '{"name":"hand_over","arguments":{"reason":"rejected"}}'
    if writer.write(quote, *([] if is_first else [give_up])) == give_up:
        return json.loads(writer.text)
    job = writer.field("job", jobs or [None])
    writer.field("quantity", (1, 2))
    writer.text += 'parts":['
    if items and any(row.get("needs") for row in rows if row.get("job") == job):
        writer.text += '{"'
        writer.field("item", items)
        writer.write('quantity":1}', 'quantity":2}')
    return json.loads(writer.text + '],"evidence":' + json.dumps(said[0]) + "}]}}")


def chatml(message: dict[str, Any]) -> str:
    role = "user" if message["role"] == "tool" else message["role"]
    content = message.get("content") or json.dumps(message["tool_calls"][0]["function"])
    return f"<|im_start|>{role}\n{content}<|im_end|>\n"


class Handler(BaseHTTPRequestHandler):
    model: Llama

    def do_POST(self) -> None:
        asked = json.loads(self.rfile.read(int(self.headers["content-length"])))
        model, messages = self.model, asked["messages"]
        prompt = model.encode("".join(map(chatml, messages)) + "<|im_start|>assistant\n")
        writer = Writer(model, prompt, asked["temperature"])
        call = write_call(writer, messages[1]["content"], is_first=len(messages) == 2)
        usage = {"prompt_tokens": len(prompt), "completion_tokens": len(model.encode(writer.text))}
        choices = [{"message": {"tool_calls": [{"function": call}]}, "finish_reason": "tool_calls"}]
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.end_headers()
        reply = {"model": asked["model"], "choices": choices, "usage": usage}
        self.wfile.write(json.dumps(reply).encode())


if __name__ == "__main__":
    torch.set_num_threads(1)
    torch.manual_seed(1)
    server = HTTPServer(("127.0.0.1", int(sys.argv[2])), Handler)
    Handler.model = Llama(Path(sys.argv[1]))
    print("Ready", flush=True)
    server.serve_forever()
