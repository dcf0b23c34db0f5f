"""Measures lamella-cli and llama.cpp's Vulkan back end on the same weights and the same device."""

import argparse
import itertools
import json
import os
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers

import seeded
import to_gguf

ROOT = Path(__file__).resolve().parents[2]
SHAPE_KEYS = {
    "layers": "num_hidden_layers",
    "hidden": "hidden_size",
    "ffn": "intermediate_size",
    "heads": "num_attention_heads",
    "kv_heads": "num_key_value_heads",
    "head_dim": "head_dim",
    "vocab": "vocab_size",
    "context": "max_position_embeddings",
    "tied_embeddings": "tie_word_embeddings",
}


@dataclass(frozen=True)
class Device:
    id: str
    name: str

    @property
    def is_software(self) -> bool:
        return "llvmpipe" in self.name


@dataclass(frozen=True)
class Work:
    prompt_tokens: int
    gen_tokens: int
    depth: int
    repeat: int


def run_json(*command: object, environment: dict[str, str] | None = None) -> Any:
    words = [str(word) for word in command]
    print(" ".join(words), file=sys.stderr)
    try:
        return json.loads(subprocess.check_output(words, env=os.environ | (environment or {})))
    except (OSError, subprocess.CalledProcessError) as error:
        raise SystemExit(f"{words[0]} failed: {error}") from error


def choose_device(cli: Path, wanted: str | None) -> Device:
    listed = [Device(entry["id"], entry["name"]) for entry in run_json(cli, "devices", "--json")["devices"]]
    usable = [device for device in listed if device.id.startswith("vulkan:") and wanted in (None, device.id)]
    if not usable:
        raise SystemExit(f"There is no {wanted or 'Vulkan device'}. `./run cli devices` lists the devices.")
    return min(usable, key=lambda device: device.is_software)


def model_folder(cli: Path, model: str, scratch: Path) -> Path:
    presets = {preset["id"]: preset for preset in json.loads((ROOT / "resources/presets.json").read_text())}
    if model in presets:
        if presets[model].keys() & {"qkv_bias", "qk_norm", "experts"}:
            raise SystemExit(f"{model} does not have the plain Llama block that seeded models have.")
        shape = {ours: presets[model][key] for key, ours in SHAPE_KEYS.items() if key in presets[model]}
        return seeded.write_model(scratch / model, transformers.LlamaConfig(**shape), torch.bfloat16)
    if model == "sample":
        return seeded.SAMPLE
    return Path(model if Path(model).is_dir() else run_json(cli, "pull", model, "--json")["path"])


def quantise(llama_bench: Path, weights: Path, label: str) -> Path:
    target = weights.with_name(f"{label}.gguf")
    command: list[Path | str] = [llama_bench.with_name("llama-quantize"), weights, target, label]
    if subprocess.run(command, capture_output=True, check=False).returncode != 0:
        raise SystemExit(f"llama-quantize could not make {label}.")
    return target


def measure_lamella(cli: Path, weights: Path, device: Device, work: Work) -> Any:
    counts = [f"--{name.replace('_', '-')}={value}" for name, value in vars(work).items()]
    return run_json(cli, "bench", weights, "--device", device.id, *counts, "--json")


def measure_peer(program: Path, weights: Path, device: Device, work: Work) -> list[Any]:
    """One result for each of prefill and decode, with flash attention off and on."""
    counts = ["-p", work.prompt_tokens, "-n", work.gen_tokens, "-d", work.depth, "-r", work.repeat]
    visible = {"GGML_VK_VISIBLE_DEVICES": device.id.removeprefix("vulkan:")}
    settings = ["-ngl", 999, "-fa", "0,1", "-o", "json"]
    results: list[Any] = run_json(program, "-m", weights, *counts, *settings, environment=visible)
    if device.name not in results[0]["gpu_info"]:
        raise SystemExit(f"llama.cpp ran on {results[0]['gpu_info'] or 'the CPU'}, not on {device.name}.")
    return results


def print_table(ours: Any, peer: list[Any], work: Work) -> None:
    print("\n| Tokens a second | Lamella | llama.cpp | Its flash attention | Ratio |")
    print("| --- | ---: | ---: | --- | ---: |")
    for phase, key, count in [
        ("prefill", "n_prompt", work.prompt_tokens),
        ("decode", "n_gen", work.gen_tokens),
    ]:
        theirs, flash = max(
            (statistics.median(run["samples_ts"]), run["flash_attn"]) for run in peer if run[key]
        )
        rate = ours[f"{phase}_tokens_per_s"]
        cells = [f"{phase} {count}", f"{rate:,.1f}", f"{theirs:,.1f}", "on" if flash else "off"]
        print("| {:15} | {:>7} | {:>9} | {:19} |".format(*cells), f"{rate / theirs:4.2f}x |")
    steps = ours["inspect_ms"] / 1000 * ours["decode_tokens_per_s"]
    print(f"\nA replay with all taps takes {ours['inspect_ms']:.2f} ms, or {steps:.2f} decode steps.")
    print(f"Lamella's peak resident memory is {ours['peak_memory_bytes'] / 2**20:,.0f} MiB.")


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument(
        "model",
        nargs="?",
        default="HuggingFaceTB/SmolLM2-135M-Instruct",
        help="a folder, a Hub id, `sample`, or a preset (llama3.2-1b) for seeded weights of its shape",
    )
    parser.add_argument("--device", help="vulkan:N; a real GPU by default")
    parser.add_argument("--prompt-tokens", type=positive, help="512 on a GPU, 128 on lavapipe")
    parser.add_argument("--gen-tokens", type=positive, help="128 on a GPU, 8 on lavapipe")
    parser.add_argument("--depth", type=int, nargs="+", default=[0], help="tokens already in the cache")
    parser.add_argument(
        "--quantise", nargs="+", default=[], metavar="FORMAT", help="also these, such as Q4_K_M"
    )
    parser.add_argument("--repeat", type=positive, default=3)
    parser.add_argument("--lamella-cli", type=Path, default=ROOT / "build/bin/lamella-cli")
    parser.add_argument("--llama-bench", type=Path, default=Path("llama-bench"))
    options = parser.parse_args()

    transformers.logging.disable_progress_bar()
    cli = options.lamella_cli.absolute()
    device = choose_device(cli, options.device)
    prompt_tokens, gen_tokens = (128, 8) if device.is_software else (512, 128)
    # Not in /tmp, which may be memory and too small for the weights.
    with tempfile.TemporaryDirectory(dir=os.environ.get("TMPDIR", "/var/tmp")) as scratch:
        folder = model_folder(cli, options.model, Path(scratch))
        torch.cuda.empty_cache()
        weights = Path(scratch) / "model.gguf"
        to_gguf.convert(folder, weights)
        files = {"unquantised": weights}
        files |= {label: quantise(options.llama_bench, weights, label) for label in options.quantise}
        for (label, file), depth in itertools.product(files.items(), options.depth):
            work = Work(
                options.prompt_tokens or prompt_tokens,
                options.gen_tokens or gen_tokens,
                depth,
                options.repeat,
            )
            ours = measure_lamella(cli, file, device, work)
            peer = measure_peer(options.llama_bench, file, device, work)
            print(f"\n{options.model}, {label}, at depth {depth} on {device.name}")
            print(f"Medians of {work.repeat}; llama.cpp at {peer[0]['build_commit']}")
            print_table(ours, peer, work)


if __name__ == "__main__":
    main()
