"""Stored formats: random blocks, a real model quantised by llama.cpp, the cache's formats, and size."""

import subprocess

import gguf
import numpy as np
import pytest
import torch
from transformers import AutoTokenizer, LlamaConfig

import gguf_files
import seeded
import tracer
from comparison import Comparison, mean_kl
from test_smollm2 import PROSE

FORMATS = "F16 BF16 Q4_0 Q4_1 Q5_0 Q5_1 Q8_0 Q2_K Q3_K Q4_K Q5_K Q6_K IQ4_NL IQ4_XS".split()
IDS = list(range(3, 1024, 26))
QUESTION = "What is the capital of France?"


def write_llama(folder, hidden, vocab, dtype):
    config = LlamaConfig(
        num_hidden_layers=1,
        hidden_size=hidden,
        intermediate_size=256,
        num_attention_heads=4,
        num_key_value_heads=2,
        head_dim=64,
        vocab_size=vocab,
    )
    return seeded.write_model(folder, config, dtype)


def random_blocks(kind, generator):
    """Random in every bit, but kept only if their values are of a weight's size."""
    blocks = generator.integers(256, size=(20_000, gguf.GGML_QUANT_SIZES[kind][1]), dtype=np.uint8)
    with np.errstate(all="ignore"):
        largest = np.abs(
            gguf.dequantize(blocks.view(np.float16) if kind.name == "F16" else blocks, kind)
        ).max(-1)
    blocks = blocks[(largest > 0.03) & (largest < 0.3)]
    assert len(blocks) > 200
    return blocks


@pytest.fixture(scope="module")
def float_file(converter, tmp_path_factory):
    return converter.convert(write_llama(tmp_path_factory.mktemp("formats"), 256, 1024, torch.float32))


@pytest.mark.parametrize("name", FORMATS)
def test_a_format_decodes_as_the_gguf_package_does(name, cli, device, float_file, tmp_path):
    kind, generator = gguf.GGMLQuantizationType[name], np.random.default_rng(0)
    blocks, values = random_blocks(kind, generator), gguf.GGML_QUANT_SIZES[kind][0]
    file = gguf_files.replace_matrices(
        float_file,
        tmp_path / "random.gguf",
        kind,
        lambda rows, columns: generator.choice(blocks, (rows, columns // values)).reshape(rows, -1),
    )
    both = Comparison(cli, device, float_file.parent, file)
    gguf_files.load_decoded_weights(both.model, file)
    both.check_exact_trace(IDS, len(IDS) - 1)
    assert cli("info", file)["format"] == name


def test_an_unknown_pre_tokenizer_stops_only_what_reads_text(cli, converter, float_file, tmp_path):
    file = converter.convert(float_file.parent, target=tmp_path / "odd.gguf", pre="unheard-of")
    assert cli("plan", file)["parameters"] == cli("info", float_file)["parameters"]
    with pytest.raises(AssertionError, match="unheard-of"):
        cli("tokenize", file, "--prompt", QUESTION)
    named = cli("tokenize", file, "--prompt", QUESTION, "--no-bos", "--pre-tokenizer", "gpt-2")
    assert named == cli("tokenize", float_file.parent, "--prompt", QUESTION, "--no-bos")


def test_a_model_that_huggingface_hub_cached_is_listed(cli, smollm2):
    (listed,) = [model for model in cli("models")["models"] if model["path"] == str(smollm2)]
    assert (listed["name"], listed["format"]) == ("HuggingFaceTB/SmolLM2-135M-Instruct", "BF16")
    assert cli("info", listed["name"])["defaulted"] == {"head_dim": "64"}


@pytest.fixture(scope="module")
def prose(smollm2):
    return AutoTokenizer.from_pretrained(smollm2).encode(PROSE)[:100]


@pytest.fixture(scope="module")
def smollm2_gguf(converter, smollm2, tmp_path_factory):
    target = tmp_path_factory.mktemp("smollm2") / "SmolLM2.gguf"
    return converter.convert(smollm2, "MOSTLY_BF16", target=target, pre=None)


@pytest.mark.parametrize("name", ["Q8_0", "Q4_K_M"])
def test_smollm2_quantised_by_llama_cpp(
    name, cli, device, llama_quantize, smollm2, smollm2_gguf, prose, tmp_path
):
    file = tmp_path / "quantised.gguf"
    subprocess.run([llama_quantize, smollm2_gguf, file, name], check=True, capture_output=True)
    assert cli("info", file)["format"] == name
    reply = cli("generate", file, "--device", device, "--chat", QUESTION, "--max-tokens", 12)
    assert reply["prompt_ids"] == tracer.chat_ids(smollm2, [{"role": "user", "content": QUESTION}])
    assert "Paris" in reply["text"]
    assert reply["memory"]["planned_bytes"] == reply["memory"]["allocated_bytes"]
    both = Comparison(cli, device, smollm2, file)
    gguf_files.load_decoded_weights(both.model, file)
    both.check_exact_trace(prose[:33], 32)
    # test_processor.py sets the processor beside llama.cpp, over enough tokens to compare them.
    if device == "vulkan":
        both.check_default_kl(prose)


@pytest.mark.parametrize(("kv_type", "limit"), [("bf16", 1e-3), ("q8_0", 5e-3)])
def test_a_coarser_cache_stays_close(kv_type, limit, cli, device, smollm2, prose):
    both = Comparison(cli, device, smollm2)
    divergence = mean_kl(tracer.logits(both.model, prose), both.logits(prose, "--kv-type", kv_type))
    print(f"mean KL {divergence:.1e}")
    assert divergence < limit


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """The embedding and the unembedding are 157 MiB each."""
    return write_llama(tmp_path_factory.mktemp("large"), 640, 128_256, torch.bfloat16)


def test_llama_3_s_vocabulary_and_matrices_over_128_mib(cli, device, large):
    both, ids = Comparison(cli, device, large), [0, 104_857, 104_858, 128_255]
    both.check_exact_trace(ids, 3)
    both.check_default_kl(ids)


@pytest.mark.parametrize("file_type", [None, "MOSTLY_Q8_0"])
def test_loading_needs_little_more_than_the_weights(file_type, cli, device, converter, large, tmp_path):
    def measure(folder):
        model = converter.convert(folder, file_type) if file_type else folder
        bench = ["bench", model, "--device", device, "--prompt-tokens", 0, "--gen-tokens", 1, "--repeat", 1]
        # The first run may also compile the shaders.
        peak = min(cli(*bench)["peak_memory_bytes"] for _ in range(2))
        return peak, cli("plan", model)["weight_bytes"]

    baseline, _ = measure(write_llama(tmp_path, 640, 1024, torch.bfloat16))
    peak, weights = measure(large)
    print(f"{(peak - baseline) / weights:.2f} times the weights")
    assert peak - baseline <= 1.15 * weights
