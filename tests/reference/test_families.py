"""Each family, as transformers saves it and as llama.cpp converts it, against transformers in float32."""

import random

import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoConfig

import seeded
import tracer
from comparison import EXACT_ERROR, Comparison, relative_error

IDS = random.Random(0).choices(range(1024), k=300)
LAST = len(IDS) - 1
COMMON = {
    "num_hidden_layers": 2,
    "hidden_size": 64,
    "intermediate_size": 128,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "vocab_size": 1100,
    "max_position_embeddings": 512,
}
SCALED = {"rope_theta": 500.0, "factor": 8.0, "original_max_position_embeddings": 64}
LLAMA3 = {**SCALED, "rope_type": "llama3", "factor": 32.0, "low_freq_factor": 1.0, "high_freq_factor": 4.0}
YARN = {**SCALED, "rope_type": "yarn"}
# The family, its shape, and the settings whose effect has to be large by the last position.
MODELS = {
    "linear": (
        "llama",
        {"num_key_value_heads": 4},
        {"rope_parameters": {"rope_type": "linear", "factor": 4.0}},
    ),
    # The converter looks for the original context only outside the RoPE block.
    "llama3": (
        "llama",
        {"tie_word_embeddings": True, "original_max_position_embeddings": 64},
        {"rope_parameters": LLAMA3},
    ),
    "mistral": ("mistral", {}, {"sliding_window": 70}),
    "qwen2": ("qwen2", {}, {"rope_parameters": YARN}),
    "qwen3": (
        "qwen3",
        {"head_dim": 32, "tie_word_embeddings": True},
        {"rope_parameters": {**YARN, "attention_factor": 1.1, "beta_fast": 8.0, "beta_slow": 2.0}},
    ),
    "qwen2-window": ("qwen2", {"sliding_window": 70, "max_window_layers": 1}, {"use_sliding_window": True}),
}


def write(folder, family, **settings):
    return seeded.write_model(folder, AutoConfig.for_model(family, **(COMMON | settings)), torch.float32)


@pytest.fixture(scope="module", params=MODELS)
def name(request):
    return request.param


@pytest.fixture(scope="module")
def both(name, cli, device, tmp_path_factory):
    family, shape, feature = MODELS[name]
    return Comparison(cli, device, write(tmp_path_factory.mktemp(name), family, **shape, **feature))


def test_a_missed_setting_would_show(name, both, tmp_path):
    family, shape, feature = MODELS[name]
    if "rope_parameters" in feature:
        shape = {**shape, "rope_theta": both.model.config.rope_parameters["rope_theta"]}
    trace = tracer.trace(both.model, IDS, LAST)
    without = tracer.logits(tracer.load(write(tmp_path, family, **shape)), IDS)[LAST]
    assert relative_error(trace["logits"], without) > 50 * EXACT_ERROR
    assert trace["blocks.1.attn.hook_pattern"].amax(-1).mean() > 0.2


def test_exact_trace(both):
    both.check_exact_trace(IDS, LAST)


def test_default_kl(both):
    both.check_default_kl(IDS)


# GGUF has no key for the layers that a Qwen's window covers.
@pytest.mark.parametrize("name", [name for name in MODELS if name != "qwen2-window"], indirect=True)
def test_gguf_gives_the_same_trace(name, both, cli, converter):
    window = MODELS[name][2].get("sliding_window")
    file = converter.convert(both.folder, window=window, shard_tensors=8 if name == "llama3" else 0)
    Comparison(cli, both.device, both.folder, file).check_exact_trace(IDS, LAST)
    for command, keys in [(["info"], ["parameters", "vocab"]), (["plan"], ["weight_bytes", "kv_bytes"])]:
        ours, folders = cli(*command, file), cli(*command, both.folder)
        assert [ours[key] for key in keys] == [folders[key] for key in keys]


def test_scores_past_half_precision(cli, device, tmp_path):
    """Qwen2's biases are this large. Here they add 131,072 to each dot product, through a pair at rest."""
    folder = write(tmp_path, "qwen2", rope_theta=1e12)
    weights = load_file(folder / "model.safetensors")
    for projection, bias in [("q_proj", 512), ("k_proj", 256)]:
        name = f"model.layers.0.self_attn.{projection}."
        weights[name + "weight"][7::8] = weights[name + "bias"][7::8] = 0
        weights[name + "bias"][7::16] = bias
    save_file(weights, folder / "model.safetensors")
    Comparison(cli, device, folder).check_default_kl(IDS)
