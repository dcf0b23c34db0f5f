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
from programs import Failure, run_json
from subjects import located, preset_of

VERSION = "4.5.0"
TOKENS = 2048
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


def model_folder(cli: Path, model: str, scratch: Path) -> Path:
    """TransformerLens reads no GGUF file, so a preset's weights are seeded as a Hugging Face folder."""
    if not (preset := preset_of(cli, model)):
        return located(cli, model)
    if preset.keys() & {"qkv_bias", "qk_norm", "experts"}:
        raise Failure(f"{model} does not have the plain Llama block that this comparison seeds.")
    import torch
    import transformers

    import seeded

    transformers.logging.disable_progress_bar()
    shape = {ours: preset[key] for key, ours in SHAPE_KEYS.items() if key in preset}
    return seeded.write_model(scratch / model, transformers.LlamaConfig(**shape), torch.bfloat16)


def compare(cli: Path, model: str, scratch: Path, device: str, repeat: int) -> None:
    folder = model_folder(cli, model, scratch)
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
