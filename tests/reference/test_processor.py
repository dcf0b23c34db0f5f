"""Both accuracy levels on every instruction set that this processor has: SmolLM2 at 2,000 tokens."""

import subprocess
from pydoc_data.topics import topics

import pytest
from transformers import AutoTokenizer

import gguf_files
import tracer
from comparison import DEFAULT_KL, Comparison, mean_kl

LENGTH = 2000


@pytest.fixture(scope="module")
def ids(smollm2):
    """Python's own manual is long real text that every machine with these tests has."""
    tokens = AutoTokenizer.from_pretrained(smollm2).encode(topics["compound"][:20_000])
    assert len(tokens) >= LENGTH
    return tokens[:LENGTH]


@pytest.fixture(scope="module")
def variants(cli):
    (processor,) = [device for device in cli("devices")["devices"] if device["id"] == "cpu"]
    return processor["variants"]


@pytest.fixture(scope="module", params=["BF16", "Q8_0", "Q4_K_M"])
def both(request, cli, converter, llama_quantize, smollm2, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    file = converter.convert(smollm2, "MOSTLY_BF16", target=folder / "BF16.gguf", pre=None)
    if request.param != "BF16":
        source, file = file, folder / "quantised.gguf"
        subprocess.run([llama_quantize, source, file, request.param], check=True, capture_output=True)
    comparison = Comparison(cli, "cpu", smollm2, file)
    gguf_files.load_decoded_weights(comparison.model, file)
    return comparison


def test_exact(both, ids, variants):
    reference = tracer.trace(both.model, ids, LENGTH - 1)
    for both.device in variants:
        both.check_against(reference, ids, LENGTH - 1)


def test_default(both, ids, variants, llama_cpp):
    reference = tracer.logits(both.model, ids)
    divergences = {}
    for both.device in variants:
        divergences[both.device] = mean_kl(reference, both.logits(ids))
    print("mean KL", divergences)
    # llama.cpp takes minutes, so it runs only where its limit is needed.
    if not all(divergence < DEFAULT_KL for divergence in divergences.values()):
        limit = both.default_kl_limit(llama_cpp, ids, reference)
        assert all(divergence <= limit for divergence in divergences.values())
