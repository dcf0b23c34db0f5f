"""Prints each command's processor time and peak memory, at a usual size and at ten times that.

It needs GNU time, and lamella-cli and lamella-seed-model in the build folder. See docs/scale.md.
"""

import argparse
import json
import resource
import shlex
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from programs import Failure, output_of
from scale_inputs import ROOT, SAMPLE, messages_of, mirror_of, saved_chat_of, stores_of, text_of


@dataclass
class Case:
    name: str
    size: str
    line: str
    typed: str = ""
    environment: dict[str, str] = field(default_factory=dict)


def seeded_gguf(programs: Path, folder: Path) -> Path:
    """Narrow, with as many tensors and tokens as Llama 3 8B, and so with a header like its own."""
    shape = {"num_hidden_layers": 32, "vocab_size": 128256, "hidden_size": 32, "intermediate_size": 32}
    config = json.loads((SAMPLE / "config.json").read_text()) | shape | {"num_attention_heads": 2}
    (folder / "config.json").write_text(json.dumps(config))
    output_of(programs / "lamella-seed-model", folder / "config.json", "F16", folder / "seeded.gguf")
    return folder / "seeded.gguf"


def cases(model: str, times: int, gguf: Path, folder: Path, mirror: str) -> Iterator[Case]:
    def saved(name: str, contents: str) -> Path:
        (folder / name).write_text(contents)
        return folder / name

    tokens = 200 * times
    run = f"{model} --device cpu --threads 1 --context 8k"
    read = f"{run} --file {saved('prompt.txt', text_of(tokens))}"
    short = f"{run} --prompt 'the red key'"
    for name, line in {
        "generate": f"generate {read} --max-tokens 1",
        "trace": f"trace {read} --out {folder}/trace",
        "score": f"score {read}",
        "score --logits": f"score {read} --logits {folder}/logits",
        "lens": f"lens {read}",
        "attribute --sources": f"attribute {read} --sources",
        "flow": f"flow {read}",
        "heads": f"heads {read}",
        "compare": f"compare {model} {read} --kv-type-b q8_0",
        "prefer": f"prefer {model} {read} --chosen 'the red key' --rejected 'the blue owl'",
        "best-of": f"best-of {read} --max-tokens 16 --seed 1",
        "needle": f"needle {run} --lengths {tokens} --depths 0.5",
        "bench": f"bench {run} --prompt-tokens {tokens} --gen-tokens 0 --repeat 1",
    }.items():
        yield Case(name, f"{tokens:,} tokens", line)

    words = text_of(4 * times - 2)
    patch = f"patch {run} --clean 'the red {words}' --corrupt 'the blue {words}' --target 500 --against 501"
    yield Case("patch", f"{4 * times} tokens", patch)
    lens = f"lens {run} --prompt '{text_of(20 * times)}' --from 0"
    yield Case("lens --from 0", f"{20 * times} tokens", lens)
    best_of = f"best-of {short} --n {8 * times} --max-tokens 16 --seed 1"
    yield Case("best-of --n", f"{8 * times} answers", best_of)
    decode = f"bench {run} --prompt-tokens 0 --gen-tokens {20 * times} --repeat 1"
    yield Case("bench --gen-tokens", f"{20 * times} tokens", decode)
    turns = "".join(text_of(10, turn) + "\n" for turn in range(10 * times))
    yield Case("chat", f"{10 * times} turns", f"chat {run} --max-tokens 4 --temperature 0", turns)

    book = f"tokenize {model} --file {saved('book.txt', text_of(100_000 * times))}"
    yield Case("tokenize", f"{100_000 * times:,} tokens", book)
    yield Case("tokenize --json", f"{100_000 * times:,} tokens", f"{book} --json")
    messages = f"tokenize {model} --json --messages {saved('messages.json', messages_of(200 * times))}"
    yield Case("tokenize --messages", f"{200 * times:,} messages", messages)
    edits = f"score {short} --edits {saved('chat.json', saved_chat_of(200 * times))}"
    yield Case("score --edits CHAT", f"{200 * times:,} messages, {20 * times} branches", edits)

    stores = stores_of(30 * times, gguf, folder)
    yield Case("models", f"{30 * times} models", "models", environment=stores)
    yield Case("info", f"one of {30 * times} models", "info m1", environment=stores)
    plan = f"plan --preset llama3.1-8b --layers {32 * times} --context 128k --budget {24 * times}GiB"
    yield Case("plan", f"{32 * times} layers", plan)
    hub = {
        "HF_ENDPOINT": mirror,
        "HF_HUB_CACHE": f"{gguf.parent}/pulled",
        "HF_TOKEN": "none",
        "NO_PROXY": "*",
    }
    yield Case("pull", f"{20 * times} MB", "pull scale/model", environment=hub)
    yield Case("devices", "", "devices")


def measure(programs: Path, case: Case, folder: Path) -> tuple[float, float]:
    """Seconds, user and system together, and MiB."""

    def spent() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    # A child's own figure would start from this process's peak, so a small program stands between.
    peak = folder / "peak"
    command = ["time", "-f", "%M", "-o", peak, programs / "lamella-cli", *shlex.split(case.line)]
    # Otherwise a second round of `pull` would find its files.
    shutil.rmtree(folder / "pulled", ignore_errors=True)
    before = spent()
    output_of(*command, environment=case.environment, typed=case.typed)
    return spent() - before, int(peak.read_text()) / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", default="sample", help="one with a chat template")
    parser.add_argument("--programs", type=Path, default=ROOT / "build/bin")
    parser.add_argument("--only", action="append", help="a row's name; repeatable")
    parser.add_argument("--rounds", type=int, default=2, help="the quickest one counts")
    options = parser.parse_args()

    print("| Command | Usual size | Seconds | At ten times | MiB | At ten times |")
    print("| --- | --- | ---: | ---: | ---: | ---: |")
    with ExitStack() as stack:
        folders = [Path(stack.enter_context(tempfile.TemporaryDirectory())) for _ in range(3)]
        gguf = seeded_gguf(options.programs, folders[0])
        sizes = [
            cases(options.model, times, gguf, folder, stack.enter_context(mirror_of(20_000_000 * times)))
            for times, folder in zip((1, 10), folders[1:], strict=True)
        ]
        for pair in zip(*sizes, strict=True):
            if options.only is None or pair[0].name in options.only:
                usual, large = (
                    min(measure(options.programs, case, folders[0]) for _ in range(options.rounds))
                    for case in pair
                )
                figures = f"{usual[0]:.3f} | {large[0]:.3f} | {usual[1]:.0f} | {large[1]:.0f}"
                print(f"| `{pair[0].name}` | {pair[0].size} | {figures} |", flush=True)


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(str(failure))
