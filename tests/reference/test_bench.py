"""The benchmark's seeded models, its measure of accuracy and its table."""

import json
import subprocess
import sys
from pathlib import Path

import gguf
import numpy as np
import pytest
import torch
from safetensors.torch import load_file

import bench
from comparison import mean_kl
from programs import run_json

SHAPE = {
    "num_hidden_layers": 2,
    "hidden_size": 256,
    "intermediate_size": 512,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "head_dim": 64,
    "vocab_size": 500,
    "max_position_embeddings": 256,
}


def write_config(folder: Path, family: str = "Llama") -> Path:
    config = SHAPE | {"model_type": family.lower(), "architectures": [f"{family}ForCausalLM"]}
    (folder / "config.json").write_text(json.dumps(config))
    return folder / "config.json"


def seed(cli_program: Path, folder: Path, name: str) -> Path:
    command = [cli_program.with_name("lamella-seed-model"), write_config(folder), "F16", folder / name]
    subprocess.run(command, check=True)
    return folder / name


def test_seeded_weights_repeat_and_have_the_stated_spread(cli_program, tmp_path):
    file = seed(cli_program, tmp_path, "first.gguf")
    assert file.read_bytes() == seed(cli_program, tmp_path, "second.gguf").read_bytes()
    tensors = {tensor.name: tensor.data.astype(np.float32) for tensor in gguf.GGUFReader(file).tensors}
    assert tensors["blk.1.attn_q.weight"].std() == pytest.approx(4 / 16, rel=0.02)
    assert tensors["blk.1.ffn_down.weight"].std() == pytest.approx(512**-0.5, rel=0.02)
    assert tensors["output_norm.weight"].std() == pytest.approx(0.25, rel=0.2)
    layers = [tensors[f"blk.{layer}.ffn_up.weight"].ravel() for layer in range(2)]
    assert abs(np.corrcoef(layers)[0, 1]) < 0.02


def test_mean_kl_agrees_with_torch(cli, cli_program, tmp_path):
    file, ids = seed(cli_program, tmp_path, "model.gguf"), "5,300,41,499"
    cli("score", file, "--ids", ids, "--device", "cpu", "--exact", "--logits", tmp_path / "exact")
    exact = load_file(tmp_path / "exact")["logits"]
    noisy = exact + torch.randn(exact.shape, generator=torch.Generator().manual_seed(0))
    noisy.numpy().tofile(tmp_path / "noisy")
    *ours, theirs = run_json(cli_program.with_name("lamella-mean-kl"), file, "cpu", ids, tmp_path / "noisy")
    assert theirs == pytest.approx(mean_kl(exact, noisy), rel=1e-4)
    assert [0 < mean < 1e-4 for mean in ours] == [True, True]


@pytest.mark.parametrize("family", ["Llama", "Qwen2", "Qwen3"])
def test_both_programs_run_the_same_seeded_model(cli_program, llama_cpp, tmp_path, family):
    programs = ["--lamella-cli", cli_program, "--llama-bench", llama_cpp / "bin/llama-bench"]
    work = "--device cpu --formats Q8_0 --prompt-tokens 8 --gen-tokens 2 --depth 4 --repeat 1".split()
    work += ["--threads", "1"]
    parts = ["--only", "accuracy", *(["prefill", "decode", "open"] if family == "Llama" else [])]
    # As in a pack, there are no packages to import.
    command = [sys.executable, "-S", bench.__file__, write_config(tmp_path, family), *programs, *work, *parts]
    table = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    rows = {
        cells[1]: cells[2:4] for line in table.splitlines() if (cells := line.split(" | "))[0] == "| Q8_0"
    }
    for phase in ["prefill", "decode"]:
        assert [0 < float(mean) < 0.01 for mean in rows.pop(f"{phase} 8, mean KL")] == [True, True]
    if family == "Llama":
        assert list(rows) == [
            "prefill 8 at depth 4, tokens/s",
            "decode 2 at depth 4, tokens/s",
            "opening the last of 4 tokens, ms",
        ]
