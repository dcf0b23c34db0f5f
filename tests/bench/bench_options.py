"""What the benchmark is asked to measure."""

import argparse
import os
from pathlib import Path

PARTS = ["prefill", "decode", "open", "accuracy", "launch"]
USUAL = {
    "models": ["HuggingFaceTB/SmolLM2-135M-Instruct"],
    "only": ["prefill", "decode", "launch"],
    "depth": [0],
    "seeded_as": "BF16",
}
TARGETS = {
    "models": ["llama3.2-1b", "llama3.1-8b"],
    "only": ["prefill", "decode", "open", "accuracy"],
    "formats": ["F16", "Q8_0", "Q4_K_M"],
    "prompt_tokens": [512, 4096],
    "gen_tokens": 128,
    "depth": [0, 8192],
    "seeded_as": "F16",
}


def count(text: str) -> int:
    if int(text) < 0:
        raise ValueError(text)
    return int(text)


def positive(text: str) -> int:
    if count(text) == 0:
        raise ValueError(text)
    return int(text)


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog=os.environ.get("LAMELLA_BENCH_NAME", "./run bench"),
        description="Measures lamella-cli and llama.cpp on the same weights and the same device.",
    )
    add = parser.add_argument
    add(
        "models",
        nargs="*",
        metavar="MODEL",
        help="a folder, a GGUF file, a Hub id or `sample`; "
        "a preset (llama3.2-1b) or a config.json gets seeded weights",
    )
    add(
        "--targets",
        action="store_true",
        help="the GPU table: llama3.2-1b and llama3.1-8b in F16, Q8_0 and Q4_K_M; prefill 512 and 4096; "
        "decode 128 at depth 0 and 8192; opening a token; accuracy. Other options narrow it",
    )
    add("--only", nargs="+", choices=PARTS, metavar="PART", help=f"some of {', '.join(PARTS)}")
    add("--formats", nargs="+", metavar="FORMAT", help="only these, and not the model's own")
    add("--quantise", nargs="+", default=[], metavar="FORMAT", help="also these, such as Q4_K_M")
    add("--device", help="cpu, cpu:avx2 or vulkan:N; the best by default")
    add("--threads", type=positive, help="for both programs; one for each core by default")
    add("--prompt-tokens", type=positive, nargs="+", help="512, or 128 on lavapipe")
    add("--gen-tokens", type=positive, help="128, or 8 on lavapipe")
    add("--depth", type=count, nargs="+", help="tokens already in the cache")
    add("--repeat", type=positive, default=3)
    add("--keep", type=Path, metavar="FOLDER", help="keep the presets' files there, for later runs")
    add(
        "--transformer-lens", action="store_true", help="time opening a token against TransformerLens instead"
    )
    add("--patching", action="store_true", help="time a patching sweep against TransformerLens instead")
    add("--lamella-cli", type=Path, default=Path(__file__).resolve().parents[2] / "build/bin/lamella-cli")
    add("--llama-bench", type=Path, help="by default it is compiled, or for Vulkan fetched")
    options = parser.parse_args()
    for name, default in (TARGETS if options.targets else USUAL).items():
        setattr(options, name, getattr(options, name, None) or default)
    return options
