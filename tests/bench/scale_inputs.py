"""Inputs of any size for scale.py: texts, conversations, stores of models and a mirror of the Hub."""

import hashlib
import json
import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
SAMPLE = ROOT / "resources/sample"
COMMIT = "0" * 40
# Each is one token, in the sample's vocabulary and in SmolLM2's.
WORDS = "the red blue green key cat dog owl fox river hill tree stone opens is on by".split()


def text_of(words: int, seed: int = 0) -> str:
    return " ".join(random.Random(seed).choices(WORDS, k=words))


def messages_of(count: int) -> str:
    """They end with the user's."""
    roles = ["assistant", "user"]
    return json.dumps([{"role": roles[(count - at) % 2], "content": text_of(40, at)} for at in range(count)])


def saved_chat_of(count: int) -> str:
    """Messages of 100 tokens. Each tenth is a branch that ends there."""
    chat = json.loads((ROOT / "tests/data/chat-format-1.json").read_text())
    chat.update(messages=[], current=count - 1)
    parent, depth = None, 0
    for index in range(count):
        role, start = ["user", "assistant"][depth % 2], 100 * depth
        turn = {"role": role, "message": depth, "bounds": [start, start + 1, start + 99, start + 100]}
        tokens: dict[str, Any] = {"kept_tokens": start, "kept_turns": depth, "turns": [turn]}
        tokens.update(ids=list(range(500, 600)), probabilities=[0.123456] * 100)
        chat["messages"].append({"parent": parent, "role": role, "content": text_of(100), "tokens": tokens})
        if index % 10 != 5:
            parent, depth = index, depth + 1
    return json.dumps(chat)


def stores_of(count: int, gguf: Path, home: Path) -> dict[str, str]:
    """Links to the sample and to `gguf`, shared among three stores. Returns the variables that find them."""

    def made(path: Path) -> Path:
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    for index in range(count // 3):
        repository = home / f"hub/models--scale--m{index}"
        made(repository / "refs/main").write_text(COMMIT)
        made(repository / "snapshots" / COMMIT).symlink_to(SAMPLE)
        made(home / f".lmstudio/models/scale/m{index}/m{index}-F16.gguf").symlink_to(gguf)
        made(home / f"ollama/blobs/sha256-{index:064x}").symlink_to(gguf)
        layer = {"mediaType": "application/vnd.ollama.image.model", "digest": f"sha256:{index:064x}"}
        manifest = made(home / f"ollama/manifests/registry.ollama.ai/library/m{index}/latest")
        manifest.write_text(json.dumps({"layers": [layer]}))
    return {"HOME": str(home), "HF_HUB_CACHE": str(home / "hub"), "OLLAMA_MODELS": str(home / "ollama")}


@contextmanager
def mirror_of(weight_bytes: int) -> Iterator[str]:
    """The address of a server on this machine, where every repository has weights of that size."""
    files = {"config.json": b"{}", "tokenizer.json": b"{ }", "model.safetensors": bytes(weight_bytes)}
    digests = {name: hashlib.sha256(contents).hexdigest() for name, contents in files.items()}

    class Mirror(BaseHTTPRequestHandler):
        def do_HEAD(self) -> None:
            name = Path(self.path).name
            self.send_response_only(200 if name in files else 404)
            self.send_header("X-Repo-Commit", COMMIT)
            self.send_header("ETag", digests.get(name, ""))
            self.send_header("Content-Length", str(len(files.get(name, b""))))
            self.end_headers()

        def do_GET(self) -> None:
            self.do_HEAD()
            self.wfile.write(files[Path(self.path).name])

    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
