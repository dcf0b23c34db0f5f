"""Edits and patching against transformers with hooks, on SmolLM2-135M-Instruct with --exact."""

import json
from contextlib import ExitStack

import pytest
import torch
from transformers import AutoTokenizer

import tracer
from comparison import Comparison

TOLERANCE = 1e-2
TEXT = "The red key opens the garden. The red key opens the"
# They part at the last token but one, which keeps the sweep short enough for software Vulkan.
CLEAN, CORRUPT = "Paris is in", "Paris was in"


@pytest.fixture(scope="module")
def model(smollm2):
    return tracer.load(smollm2)


@pytest.fixture(scope="module")
def tokenizer(smollm2):
    return AutoTokenizer.from_pretrained(smollm2)


def before(module, change):
    return module.register_forward_pre_hook(lambda _, inputs: (change(inputs[0]), *inputs[1:]))


def after(module, change):
    return module.register_forward_hook(
        lambda _, __, out: (change(out[0]), *out[1:]) if isinstance(out, tuple) else change(out)
    )


def scaling(columns, factor):
    def change(values):
        values = values.clone()
        values[..., columns] *= factor
        return values

    return change


def mean_residual(model, tokenizer, layer, text):
    ids = torch.tensor([tokenizer.encode("\n") + tokenizer.encode(text)])
    return model(ids, output_hidden_states=True).hidden_states[layer + 1][0, 1:].mean(0)


def hooks_for(model, tokenizer, edit):
    """Branches are scaled at their outputs here, and by Lamella at the inputs of their last products."""
    layer, factor = model.model.layers[edit["layer"]], edit["factor"]
    everything = scaling(slice(None), factor)
    if edit["kind"] == "head":
        width = layer.self_attn.head_dim
        columns = slice(edit["head"] * width, (edit["head"] + 1) * width)
        return [(before, layer.self_attn.o_proj, scaling(columns, factor))]
    if edit["kind"] == "neuron":
        return [(before, layer.mlp.down_proj, scaling(edit["neuron"], factor))]
    if edit["kind"] == "steer":
        towards, away = (
            mean_residual(model, tokenizer, edit["layer"], edit[key]) for key in ("towards", "away_from")
        )
        return [(after, layer, lambda residual: residual + factor * (towards - away))]
    branches = [layer.mlp] if edit["kind"] == "ffn" else [layer.self_attn, layer.mlp]
    return [(after, branch, everything) for branch in branches]


def edited_logits(model, tokenizer, ids, edits):
    query, key = torch.arange(len(ids))[:, None], torch.arange(len(ids))[None]
    masked, hooks = key > query, []
    for edit in edits:
        if edit["kind"] == "hide":
            masked |= (key >= edit["begin"]) & (key < edit["end"]) & (key != query)
        elif edit["kind"] == "window":
            masked |= (key >= edit["keep_first"]) & (query - key >= edit["size"])
        else:
            hooks += hooks_for(model, tokenizer, edit)
    mask = torch.zeros(masked.shape).masked_fill(masked, -torch.inf)[None, None]
    with ExitStack() as stack:
        for attach, module, change in hooks:
            stack.enter_context(attach(module, change))
        return model(torch.tensor([ids]), attention_mask=mask, use_cache=False).logits[0]


EDITS = {
    "scaled": [
        {"kind": "head", "layer": 23, "head": 8, "factor": 0},
        {"kind": "head", "layer": 18, "head": 3, "factor": 2.5},
        {"kind": "neuron", "layer": 28, "neuron": 100, "factor": -300},
        {"kind": "ffn", "layer": 20, "factor": 0.5},
        {"kind": "layer", "layer": 14, "factor": 0},
    ],
    "steered": [
        {"kind": "steer", "layer": 15, "towards": "The sea", "away_from": "The hills", "factor": 1.5}
    ],
    "hidden": [{"kind": "hide", "begin": 8, "end": 10}, {"kind": "window", "size": 7, "keep_first": 2}],
}


@pytest.fixture(scope="module")
def both(cli, device, smollm2):
    return Comparison(cli, device, smollm2)


@pytest.mark.parametrize("name", EDITS)
def test_edited_logits(both, tokenizer, tmp_path, name):
    ids, edits = tokenizer.encode(TEXT), EDITS[name]
    expected = edited_logits(both.model, tokenizer, ids, edits)
    for left_out in edits:
        rest = [edit for edit in edits if edit is not left_out]
        assert (edited_logits(both.model, tokenizer, ids, rest) - expected).abs().max() > 10 * TOLERANCE
    (file := tmp_path / "edits.json").write_text(json.dumps(edits))
    ours = both.tensors("score", ids, "--exact", "--edits", file, "--logits")["logits"]
    print(f"{name}: largest error {(ours - expected).abs().max():.1e}")
    torch.testing.assert_close(ours, expected, atol=TOLERANCE, rtol=0)


@pytest.fixture(scope="module")
def answers(tokenizer):
    return tokenizer.encode(" France")[0], tokenizer.encode(" ruins")[0]


@pytest.fixture(scope="module")
def recoveries(model, tokenizer, answers):
    """One batch for each layer and part, with a row for each patch, after a first row that is clean."""
    clean, corrupt = tokenizer.encode(CLEAN), tokenizer.encode(CORRUPT)

    def gaps(rows):
        logits = model(torch.tensor(rows), use_cache=False, logits_to_keep=1).logits[:, -1]
        return logits[:, answers[0]] - logits[:, answers[1]]

    def sweep(attach, module, places):
        def change(values):
            values = values.clone()
            for row, place in enumerate(places, 1):
                values[row][place] = values[0][place]
            return values

        with attach(module, change):
            return (gaps([clean] + [corrupt] * len(places))[1:] - corrupt_gap) / (clean_gap - corrupt_gap)

    clean_gap, corrupt_gap = gaps([clean, corrupt])
    width, layers = model.config.head_dim, model.model.layers
    heads = [
        (..., slice(head * width, (head + 1) * width)) for head in range(model.config.num_attention_heads)
    ]
    return {
        "residual": torch.stack([sweep(before, layer, range(len(clean))) for layer in layers]),
        "heads": torch.stack([sweep(before, layer.self_attn.o_proj, heads) for layer in layers]),
    }


def test_patching(cli, device, smollm2, answers, recoveries):
    task = ["--clean", CLEAN, "--corrupt", CORRUPT, "--target", answers[0], "--against", answers[1]]
    ours = cli("patch", smollm2, "--device", device, "--exact", *task)
    for part, expected in recoveries.items():
        assert expected.abs().max() > 10 * TOLERANCE
        print(f"{part}: largest error {(torch.tensor(ours[part]) - expected).abs().max():.1e}")
        torch.testing.assert_close(torch.tensor(ours[part]), expected, atol=TOLERANCE, rtol=0)
