"""`plan` against transformers' parameter counts, llama.cpp's quantiser and logs, and the process's growth."""

import json
import re
import subprocess

import gguf
import pytest
import torch
import transformers
from transformers import AutoModelForCausalLM, LlamaConfig

import seeded
import to_gguf

MIXES = "Q8_0 Q6_K Q5_1 Q5_K_M Q5_K_S Q5_0 Q4_1 Q4_K_M Q4_K_S".split()
MIXES += "IQ4_NL Q4_0 IQ4_XS Q3_K_L Q3_K_M Q3_K_S Q2_K".split()
SIZES = {"num_hidden_layers": 6, "hidden_size": 96, "intermediate_size": 160, "vocab_size": 500}
SIZES |= {"num_attention_heads": 4, "num_key_value_heads": 4, "pad_token_id": None}
MIXTURES = {
    "scout": transformers.Llama4TextConfig(**SIZES, num_local_experts=4),
    "maverick": transformers.Llama4TextConfig(**SIZES, num_local_experts=8, interleave_moe_layer_step=2),
    "deepseek": transformers.DeepseekV3Config(**SIZES, n_routed_experts=16, moe_intermediate_size=48),
    "deepseek-lite": transformers.DeepseekV3Config(**SIZES, q_lora_rank=None, n_shared_experts=2),
    "mixtral": transformers.MixtralConfig(**SIZES),
    "qwen3": transformers.Qwen3MoeConfig(**SIZES, decoder_sparse_step=3),
}


def write_gguf(folder, layers, hidden, ffn, heads, kv_heads, tied):
    config = LlamaConfig(
        num_hidden_layers=layers,
        hidden_size=hidden,
        intermediate_size=ffn,
        num_attention_heads=heads,
        num_key_value_heads=kv_heads,
        vocab_size=1024,
        tie_word_embeddings=tied,
    )
    to_gguf.convert(seeded.write_model(folder, config, torch.bfloat16), folder / "model.gguf")
    return folder / "model.gguf"


def log_of(*command):
    result = subprocess.run(
        list(map(str, command)), capture_output=True, stdin=subprocess.DEVNULL, check=True
    )
    return (result.stdout + result.stderr).decode(errors="replace")


def test_every_published_shape_is_a_preset(cli, shared):
    for model in json.loads((shared / "data/model-shapes.json").read_text())["models"]:
        plan = cli("plan", "--preset", model["id"])
        assert plan["parameters"] == model["params"]
        assert plan["parameters_active"] == model.get("params_active", model["params"])
        assert plan["kv_bytes"] == model["kv_bytes_per_token_f16"] * model["trained_context"]


@pytest.mark.parametrize("name", MIXTURES)
def test_a_mixture_has_the_parameters_that_transformers_gives_it(name, cli, tmp_path):
    config = MIXTURES[name]
    with torch.device("meta"):
        tensors = AutoModelForCausalLM.from_config(config).state_dict().values()
    (transformers.Llama4Config(text_config=config) if name == "scout" else config).save_pretrained(tmp_path)
    plan = cli("plan", tmp_path / "config.json", "--weight-type", "bf16")
    assert plan["parameters"] == sum(tensor.numel() for tensor in tensors)


# Wide groups; the depth at which llama.cpp sees a 70B model; rows that are not whole blocks of 256.
@pytest.mark.parametrize(
    "shape",
    [
        (35, 256, 256, 4, 1, False),
        (80, 256, 256, 4, 2, True),
        (18, 192, 256, 3, 3, True),
        (3, 96, 160, 3, 1, False),
    ],
)
def test_a_mix_has_the_bytes_that_the_quantiser_would_write(shape, cli, llama_quantize, tmp_path):
    file = write_gguf(tmp_path, *shape)
    for mix in MIXES:
        expected = 0
        for columns, rows, before, after in re.findall(
            r"- \[ *(\d+), *(\d+),.*type = +(\w+), size = [^(\n]*(?:\((\w+)\))?",
            log_of(llama_quantize, "--dry-run", file, mix),
        ):
            values, size = gguf.GGML_QUANT_SIZES[gguf.GGMLQuantizationType[(after or before).upper()]]
            expected += int(columns) * int(rows) // values * size
        assert cli("plan", file, "--weight-type", mix)["weight_bytes"] == expected, mix


@pytest.mark.parametrize("mix", ["BF16", "Q4_K_M"])
def test_weights_and_cache_are_what_llama_cpp_logs(mix, cli, llama_quantize, tmp_path):
    file = tmp_path / "quantised.gguf"
    log_of(llama_quantize, write_gguf(tmp_path, 9, 256, 512, 4, 2, True), file, mix)
    for cache in ["f16", "bf16", "q8_0", "q4_0"]:
        options = f"-p 0 -n 1 -d 1023 -ctk {cache} -ctv {cache} -fa 1 -v -r 1 -t 1 --no-warmup".split()
        log = log_of(llama_quantize.with_name("llama-bench"), "-m", file, "-o", "json", *options)
        plan = cli("plan", file, "--context", 1024, "--kv-type", cache)
        assert plan["weight_bytes"] == int(re.search(r'"model_size": (\d+)', log)[1])
        assert f"{plan['kv_bytes'] / 2**20:.2f}" == re.search(r"kv_cache: size = +([\d.]+) MiB", log)[1]


def test_the_process_grows_by_what_was_planned(cli, tmp_path):
    def measure(model):
        work = ["--prompt-tokens", 64, "--gen-tokens", 0, "--repeat", 1]
        peak = cli("bench", model, "--device", "cpu", "--context", 64, *work)["peak_memory_bytes"]
        return peak, cli("plan", model, "--device", "cpu", "--context", 64)["total_bytes"]

    config = LlamaConfig(
        num_hidden_layers=8,
        hidden_size=2048,
        intermediate_size=8192,
        num_key_value_heads=8,
    )
    base_peak, base_plan = measure("sample")
    peak, planned = measure(seeded.write_model(tmp_path, config, torch.bfloat16))
    assert planned > 1e9
    assert peak - base_peak == pytest.approx(planned - base_plan, rel=0.05)
