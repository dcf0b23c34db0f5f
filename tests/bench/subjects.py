"""The models that a benchmark runs, and the way it runs a program."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

import torch
import transformers

import seeded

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


def run_json(*command: object, environment: dict[str, str] | None = None) -> Any:
    words = [str(word) for word in command]
    try:
        result = subprocess.run(words, env=os.environ | (environment or {}), capture_output=True, check=False)
    except OSError as error:
        raise SystemExit(f"{words[0]} could not be run: {error}") from error
    if result.returncode != 0:
        raise SystemExit(f"{' '.join(words)} failed:\n{result.stderr.decode(errors='replace')}")
    return json.loads(result.stdout)


def model_folder(cli: Path, model: str, scratch: Path) -> Path:
    presets = {preset["id"]: preset for preset in json.loads((ROOT / "resources/presets.json").read_text())}
    if model in presets:
        if presets[model].keys() & {"qkv_bias", "qk_norm", "experts"}:
            raise SystemExit(f"{model} does not have the plain Llama block that seeded models have.")
        shape = {ours: presets[model][key] for key, ours in SHAPE_KEYS.items() if key in presets[model]}
        return seeded.write_model(scratch / model, transformers.LlamaConfig(**shape), torch.bfloat16)
    if model == "sample":
        return seeded.SAMPLE
    return Path(model if Path(model).exists() else run_json(cli, "pull", model, "--json")["path"])


def quantise(llama_quantize: Path, weights: Path, label: str) -> Path:
    target = weights.with_name(f"{label}.gguf")
    command: list[Path | str] = [llama_quantize, weights, target, label]
    if subprocess.run(command, capture_output=True, check=False).returncode != 0:
        raise SystemExit(f"llama-quantize could not make {label}.")
    return target
