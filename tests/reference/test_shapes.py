"""Small seeded models of other shapes against transformers in float32."""

import random
from dataclasses import dataclass

import pytest
import torch
from transformers import LlamaConfig

import seeded
import tracer
from comparison import EXACT_ERROR, Comparison, relative_error

CONTEXT = 4096


@dataclass
class Shape:
    hidden: int
    ffn: int
    heads: int
    kv_heads: int
    head_dim: int
    vocab: int
    dtype: torch.dtype
    tied: bool = False
    shard_size: str = "1GB"
    theta: float = 10_000.0


SHAPES = {
    "multi-head": Shape(64, 128, 4, 4, 16, 1024, torch.float32),
    "grouped-sharded": Shape(128, 256, 4, 2, 64, 1100, torch.bfloat16, shard_size="300KB", theta=500_000.0),
    "one-kv-head": Shape(96, 160, 3, 1, 128, 1024, torch.float16, tied=True),
    "odd": Shape(99, 173, 3, 1, 10, 301, torch.bfloat16, tied=True),
    "odd-multi-head": Shape(100, 173, 5, 5, 6, 301, torch.float16),
}


@pytest.fixture(scope="module", params=SHAPES)
def both(request, cli, device, tmp_path_factory):
    shape = SHAPES[request.param]
    config = LlamaConfig(
        num_hidden_layers=2,
        hidden_size=shape.hidden,
        intermediate_size=shape.ffn,
        num_attention_heads=shape.heads,
        num_key_value_heads=shape.kv_heads,
        head_dim=shape.head_dim,
        vocab_size=shape.vocab,
        tie_word_embeddings=shape.tied,
        max_position_embeddings=CONTEXT,
        eos_token_id=None,
        rope_parameters={"rope_type": "default", "rope_theta": shape.theta},
    )
    folder = tmp_path_factory.mktemp(request.param)
    return Comparison(cli, device, seeded.write_model(folder, config, shape.dtype, shape.shard_size))


def random_ids(both, length):
    return random.Random(length).choices(range(both.model.config.vocab_size), k=length)


def test_attention_is_peaked(both):
    """Flat attention would hide a wrong position or head from every other test."""
    pattern = tracer.trace(both.model, random_ids(both, 257), 256)["blocks.1.attn.hook_pattern"]
    assert pattern.amax(-1).mean() > 0.2


@pytest.mark.parametrize(("length", "position"), [(1, 0), (70, 64), (257, 256), (CONTEXT, CONTEXT - 1)])
def test_exact_trace(both, length, position):
    both.check_exact_trace(random_ids(both, length), position, "--context", CONTEXT)


def test_exact_logits_at_every_position(both):
    ids = random_ids(both, 600)
    rows = zip(tracer.logits(both.model, ids), both.logits(ids, "--exact"), strict=True)
    assert all(relative_error(reference, ours) <= EXACT_ERROR for reference, ours in rows)


def test_greedy_tokens(both):
    assert len(both.check_exact_greedy(random_ids(both, 230), 64)) == 64


def test_default_kl(both, llama_cpp):
    ids = random_ids(both, CONTEXT)
    both.check_default_kl(ids, "--context", CONTEXT, llama_cpp=llama_cpp)


def test_ablation(both, llama_cpp):
    ids, options = random_ids(both, 90), ["--ablate", "0.1", "--ablate", "1.2"]
    with tracer.ablated(both.model, [(0, 1), (1, 2)]):
        both.check_exact_trace(ids, 89, *options)
        both.check_exact_greedy(ids, 8, *options)
        both.check_default_kl(ids, *options, llama_cpp=llama_cpp, ablated=[(0, 1), (1, 2)])


@pytest.mark.parametrize(("length", "kv_type"), [(1, "f16"), (300, "f32"), (1020, "bf16")])
def test_planned_bytes_are_allocated(both, length, kv_type):
    memory = both.generate(random_ids(both, length), 8, "--kv-type", kv_type)["memory"]
    assert memory["planned_bytes"] == memory["allocated_bytes"] > 0
