"""Opening one token of a long chat, against TransformerLens's `run_with_cache`.

TransformerLens pins its own dependencies, so this file runs itself in an environment of its own.
"""

import json
import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path

from llama_source import CACHE

VERSION = "4.5.0"
TOKENS = 2048


def peer_python() -> Path:
    folder = CACHE / f"transformer-lens-{VERSION}"
    python = folder / "bin/python"
    if not (folder / ".complete").exists():
        uv = [sys.executable, "-m", "uv", "--quiet"]
        subprocess.run([*uv, "venv", "--clear", "--python", sys.executable, str(folder)], check=True)
        subprocess.run(
            [*uv, "pip", "install", "--python", str(python), f"transformer-lens=={VERSION}"], check=True
        )
        (folder / ".complete").touch()
    return python


def compare(cli: Path, folder: Path, device: str, repeat: int) -> None:
    from subjects import run_json

    work = ["--prompt-tokens", TOKENS, "--gen-tokens", 0, "--repeat", repeat]
    ours = run_json(cli, "bench", folder, "--device", device, *work, "--json")
    print(f"\nOpening the last of {TOKENS:,} tokens with every tap, medians of {repeat}\n")
    print("| Program | Time, ms | Peak memory, MiB | Lamella is faster by | and smaller by |")
    print("| --- | ---: | ---: | ---: | ---: |")
    print(f"| Lamella | {ours['inspect_ms']:,.1f} | {ours['peak_memory_bytes'] / 2**20:,.0f} | | |")
    for dtype in ["float32", "bfloat16"]:
        seconds, peak = run_json(peer_python(), __file__, folder, dtype, repeat)
        cells = [f"TransformerLens {VERSION}, {dtype}", f"{seconds * 1000:,.0f}", f"{peak / 2**20:,.0f}"]
        cells += [f"{seconds * 1000 / ours['inspect_ms']:,.0f}x", f"{peak / ours['peak_memory_bytes']:.1f}x"]
        print("|", " | ".join(cells), "|")


def measure_peer(folder: str, dtype: str, repeat: int) -> None:
    import torch
    from transformer_lens.model_bridge import TransformerBridge

    results, sys.stdout = sys.stdout, sys.stderr
    model = TransformerBridge.boot_transformers(folder, device="cpu", dtype=getattr(torch, dtype))
    tokens = torch.randint(model.cfg.d_vocab, (1, TOKENS), generator=torch.Generator().manual_seed(0))
    seconds = []
    with torch.no_grad():
        model.run_with_cache(tokens[:, :16])
        for _ in range(repeat):
            start = time.perf_counter()
            opened = model.run_with_cache(tokens)
            seconds.append(time.perf_counter() - start)
            del opened
    json.dump(
        [statistics.median(seconds), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024], results
    )


if __name__ == "__main__":
    measure_peer(sys.argv[1], sys.argv[2], int(sys.argv[3]))
