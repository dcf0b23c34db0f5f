"""A patching sweep over layers, positions and heads, against TransformerLens's own two sweeps."""

import json
import sys
import time
from pathlib import Path
from typing import Any

from programs import run_json
from subjects import located
from transformer_lens_peer import VERSION, peer_python

CLEAN = "When Mary and John went to the store, John gave a drink to"
CORRUPT = "When Mary and John went to the store, Mary gave a drink to"
ANSWERS = [" Mary", " John"]


def cells_of(run: Any) -> list[float]:
    return [cell for part in ["residual", "heads"] for row in run[part] for cell in row]


def compare(cli: Path, model: str, device: str) -> None:
    folder = located(cli, model)
    target, against = (
        run_json(cli, "tokenize", folder, "--no-bos", "--prompt", word, "--json")["ids"][0]
        for word in ANSWERS
    )
    task = ["--clean", CLEAN, "--corrupt", CORRUPT, "--target", target, "--against", against]
    runs = {
        name: run_json(cli, "patch", folder, "--device", device, *task, *options, "--json")
        for name, options in [("Lamella", []), ("Lamella, `--exact`", ["--exact"])]
    }
    ours = runs["Lamella"]
    peer = run_json(
        peer_python(), __file__, folder, json.dumps([ours["clean_ids"], ours["corrupt_ids"], target, against])
    )
    patches = len(cells_of(peer))
    print(f"\n{patches:,} patches on {len(ours['clean_ids'])} tokens, with the models loaded\n")
    print("| Program | Time, s | Faster by | Largest difference in recovery |")
    print("| --- | ---: | ---: | ---: |")
    print(f"| TransformerLens {VERSION}, float32 | {peer['seconds']:.1f} | | |")
    for name, run in runs.items():
        seconds = run["sweep_ms"] / 1000
        error = max(abs(a - b) for a, b in zip(cells_of(run), cells_of(peer), strict=True))
        print(f"| {name} | {seconds:.2f} | {peer['seconds'] / seconds:.1f}x | {error:.1e} |")


def measure_peer(
    folder: str, clean_ids: list[int], corrupt_ids: list[int], target: int, against: int
) -> None:
    import torch
    from transformer_lens import patching
    from transformer_lens.model_bridge import TransformerBridge

    results, sys.stdout = sys.stdout, sys.stderr
    torch.set_grad_enabled(False)
    model = TransformerBridge.boot_transformers(folder, device="cpu", dtype=torch.float32)
    clean, corrupt = torch.tensor([clean_ids]), torch.tensor([corrupt_ids])

    def gap(logits: Any) -> Any:
        return logits[0, -1, target] - logits[0, -1, against]

    model(clean)
    start = time.perf_counter()
    clean_logits, cache = model.run_with_cache(clean)
    clean_gap, corrupt_gap = gap(clean_logits), gap(model(corrupt))
    sweeps = {
        "residual": patching.get_act_patch_resid_pre,
        "heads": patching.get_act_patch_attn_head_out_all_pos,
    }
    found = {
        part: ((sweep(model, corrupt, cache, gap) - corrupt_gap) / (clean_gap - corrupt_gap)).tolist()
        for part, sweep in sweeps.items()
    }
    json.dump(found | {"seconds": time.perf_counter() - start}, results)


if __name__ == "__main__":
    measure_peer(sys.argv[1], *json.loads(sys.argv[2]))
