"""The lens, attribution, flow and head scores of SmolLM2-135M-Instruct against transformers with hooks."""

from contextlib import ExitStack

import pytest
import torch
from transformers import AutoTokenizer

import tracer
from test_smollm2 import STORY

TOLERANCE = 1e-2
# Software Vulkan is slow, so it reads less.
SHORT = "The blue key opens the cellar. The blue key opens the"


@pytest.fixture(scope="module")
def model(smollm2):
    return tracer.load(smollm2)


@pytest.fixture(scope="module")
def tokenizer(smollm2):
    return AutoTokenizer.from_pretrained(smollm2)


@pytest.fixture(scope="module")
def story(smollm2, tokenizer):
    prompt = tracer.chat_ids(smollm2, [{"role": "user", "content": STORY}])
    return prompt + tokenizer.encode("The blue key opens the")


@pytest.fixture(scope="module")
def ids(device, story, tokenizer):
    return story if device == "cpu" else tokenizer.encode(SHORT)


@pytest.fixture(scope="module")
def exact(cli, smollm2):
    def run(command, device, ids, *options):
        given = ["--ids", ",".join(map(str, ids))] if ids else []
        return cli(command, smollm2, "--device", device, "--exact", *given, *options)

    return run


def hooked(model, ids, off=()):
    """For each layer, what goes into and comes out of its modules at every position; and the logits."""
    layers = [{} for _ in model.model.layers]
    with tracer.ablated(model, off), ExitStack() as hooks:
        for seen, block in zip(layers, model.model.layers, strict=True):
            watched = {
                ("in", None): block.input_layernorm,
                (None, "v"): block.self_attn.v_proj,
                ("z", None): block.self_attn.o_proj,
                ("mid", None): block.post_attention_layernorm,
                ("neurons", "ffn"): block.mlp.down_proj,
            }
            for (before, after), module in watched.items():
                hooks.enter_context(
                    module.register_forward_hook(
                        lambda _, inputs, output, seen=seen, before=before, after=after: seen.update(
                            {before: inputs[0][0], after: output[0]}
                        )
                    )
                )
        result = model(torch.tensor([ids]), use_cache=False, output_attentions=True)
    for seen, pattern in zip(layers, result.attentions, strict=True):
        seen.update(pattern=pattern[0], out=seen["mid"] + seen["ffn"])
    return layers, result.logits[0]


def head_outputs(model, seen, layer):
    """Heads x sources x hidden: each head's slice of W_O times each position's value."""
    heads, width = model.config.num_attention_heads, model.config.head_dim
    values = seen["v"].unflatten(-1, (-1, width))
    values = values.repeat_interleave(heads // values.shape[1], dim=1)
    matrix = model.model.layers[layer].self_attn.o_proj.weight.unflatten(-1, (heads, width))
    return torch.einsum("shd,ohd->hso", values, matrix)


def assert_close(name, ours, expected):
    ours = torch.tensor(ours, dtype=expected.dtype)
    assert ours.shape == expected.shape
    error = float((ours - expected).abs().max())
    print(f"{name}: largest difference {error:.1e}")
    assert error < TOLERANCE


def test_lens(exact, device, model, ids, tokenizer):
    (target,) = tokenizer.encode(" cell")
    first = len(ids) - 3
    ours = exact("lens", device, ids, "--target", target, "--from", first, "--ablate", "23.8")
    layers, _ = hooked(model, ids, [(23, 8)])
    assert [column["position"] for column in ours["grid"]] == list(range(first, len(ids)))
    assert ours["grid"][-1]["layers"] == ours["layers"]
    for column in ours["grid"]:
        outputs = torch.stack([seen["out"][column["position"]] for seen in layers])
        chances = model.lm_head(model.model.norm(outputs)).softmax(-1)
        readings = column["layers"]
        named = torch.tensor([[guess["id"] for guess in reading["top"]] for reading in readings])
        given = [[guess["probability"] for guess in reading["top"]] for reading in readings]
        assert_close("lens", given, chances.topk(5).values)
        assert_close("lens by id", given, chances.gather(-1, named))
        assert_close(
            "lens target", [reading["target_probability"] for reading in readings], chances[:, target]
        )
        ranks = 1 + (chances > chances[:, target, None]).sum(-1)
        assert [reading["target_rank"] for reading in readings] == pytest.approx(
            ranks.tolist(), rel=TOLERANCE
        )


@pytest.mark.parametrize("is_gap", [False, True])
def test_attribution(exact, device, model, ids, tokenizer, is_gap):
    target, against = tokenizer.encode(" library cell")
    off = [(20, 1)] if is_gap else []
    options = ["--against", against, "--ablate", "20.1", "--sources"] if is_gap else ["--head", "23.8"]
    ours = exact("attribute", device, ids, "--target", target, "--ffn", 27, *options)
    layers, logits = hooked(model, ids, off)
    goal = torch.zeros(model.config.vocab_size)
    goal[target], goal[against] = 1, -is_gap
    divisor = (layers[-1]["out"][-1].square().mean() + model.config.rms_norm_eps).sqrt()
    direction = goal @ model.lm_head.weight * model.model.norm.weight / divisor
    sources = torch.stack(
        [
            seen["pattern"][:, -1] * (head_outputs(model, seen, layer) @ direction)
            for layer, seen in enumerate(layers)
        ]
    )
    for head in off:
        sources[head] = 0
    down = model.model.layers[27].mlp.down_proj.weight

    assert_close("logit", ours["logit"], logits[-1] @ goal)
    assert_close("embedding", ours["embedding"], layers[0]["in"][-1] @ direction)
    assert_close("heads", ours["heads"], sources.sum(-1))
    assert_close("ffn", ours["ffn"], torch.stack([seen["ffn"][-1] @ direction for seen in layers]))
    assert_close("sources", ours["sources"], sources.sum((0, 1)) if is_gap else sources[23, 8])
    assert_close("neurons", ours["neurons"], layers[27]["neurons"][-1] * (direction @ down))
    parts = ours["embedding"] + sum(map(sum, ours["heads"])) + sum(ours["ffn"])
    assert parts == pytest.approx(ours["logit"], abs=1e-3)


def test_the_story_s_head_pushes_most(cli, smollm2, story):
    ours = cli("attribute", smollm2, "--ids", ",".join(map(str, story)), "--device", "cpu", "--exact")
    heads = torch.tensor(ours["heads"])
    assert divmod(int(heads.argmax()), heads.shape[1]) == (23, 8)
    assert f"{heads.max():.2f}" == "1.88"


def flow_shares(whole, parts):
    scores = (whole.abs().sum() - (whole - parts).abs().sum(-1)).clamp(min=1e-5)
    return scores / scores.sum()


def test_flow(exact, device, model, ids):
    ids = ids if device == "cpu" else ids[:4]
    ours = exact("flow", device, ids, "--threshold", 0.02)
    layers, _ = hooked(model, ids)
    nodes = {}
    for edge in ours["edges"]:
        nodes.setdefault((edge["layer"], edge["to"]), {})[edge["kind"], edge["from"]] = edge["share"]
    assert len({position for _, position in nodes}) > 1
    outputs = [head_outputs(model, seen, layer) for layer, seen in enumerate(layers)]
    given, expected = [], []
    for (layer, position), edges in nodes.items():
        seen = layers[layer]
        parts = (seen["pattern"][:, position, :, None] * outputs[layer])[:, : position + 1]
        shares = flow_shares(
            seen["mid"][position], torch.cat([seen["in"][position, None], parts.flatten(0, 1)])
        )
        sources = shares[1:].view(parts.shape[:2]).sum(0)
        after = flow_shares(
            seen["out"][position], torch.stack([seen["mid"][position], seen["ffn"][position]])
        )
        wanted = {("stream", position): shares[0], ("ffn", position): after[1]}
        wanted |= {("attention", source): share for source, share in enumerate(sources)}
        if (layer, position) == (len(layers) - 1, len(ids) - 1):
            assert {key for key, share in wanted.items() if share >= 0.02} == edges.keys()
        given += edges.values()
        expected += [wanted[key] for key in edges]
    assert_close("flow", given, torch.stack(expected))


def test_head_scores(exact, device, model):
    ours = exact("heads", device, None if device == "cpu" else [2, *[911, 30042, 77, 4810, 15003, 620] * 2])
    ids = ours["ids"]
    half = len(ids) // 2
    assert ids[1 : half + 1] == ids[half + 1 :]
    assert len(set(ids)) == half + 1 == (51 if device == "cpu" else 7)
    patterns = torch.stack([seen["pattern"] for seen in hooked(model, ids)[0]])
    assert_close("induction", ours["induction"], patterns.diagonal(1 - half, -2, -1)[..., -half:].mean(-1))
    assert_close("previous token", ours["previous_token"], patterns.diagonal(-1, -2, -1).mean(-1))
    assert_close("sink", ours["sink"], patterns[..., 1:, 0].mean(-1))


def test_ablating_the_induction_heads_breaks_copying(exact, model):
    ours = exact("heads", "cpu", None, "--test")
    top = (torch.tensor(ours["induction"]) > 0.3).nonzero().tolist()
    without = exact(
        "heads", "cpu", None, *[word for layer, head in top for word in ("--ablate", f"{layer}.{head}")]
    )
    assert without["copying"] == pytest.approx(ours["copying_without_induction"], abs=1e-4)

    ids = torch.tensor(ours["ids"])
    for off, copying in [([], ours["copying"]), (top, without["copying"])]:
        logits = hooked(model, ours["ids"], off)[1][51:-1]
        assert_close("loss", copying["loss"], torch.nn.functional.cross_entropy(logits, ids[52:]))
        assert_close("accuracy", copying["accuracy"], (logits.argmax(-1) == ids[52:]).float().mean())
    assert ours["copying"]["accuracy"] > 0.7
    assert without["copying"]["accuracy"] < 0.2
    assert ours["copying_without_others"]["accuracy"] > 0.6
