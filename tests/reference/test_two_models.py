"""`compare` and `prefer` against transformers in float32."""

import subprocess
import sys

import pytest
import torch
from transformers import AutoTokenizer, LlamaConfig

import seeded
import tracer
from test_smollm2 import PROSE, STORY

ANSWERS = {"chosen": "The blue key opens the cellar.", "rejected": "It opens the library, I think."}
# A child of this process would start with its peak, so a small one stands between them.
PEAK_OF_CHILD = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024)"""


@pytest.fixture(scope="module", params=["smollm2 on cpu", "samples on vulkan"])
def pair(request, sample):
    """The two folders, the two models, and the options."""
    folders = [sample, sample.with_name("sample-base")]
    if request.param.startswith("smollm2"):
        folders = [request.getfixturevalue(name) for name in ["smollm2", "smollm2_base"]]
    return (
        folders,
        [tracer.load(folder) for folder in folders],
        ["--exact", "--device", request.param.split()[-1]],
    )


def log_probabilities(model, ids):
    return tracer.logits(model, ids).double().log_softmax(-1)


def check_close(name, ours, theirs):
    error = (torch.tensor(ours, dtype=torch.float64) - theirs).abs().max().item()
    print(f"{name}: {error:.1e}")
    assert error < 1e-2


def test_compare(cli, pair):
    folders, models, options = pair
    ids = AutoTokenizer.from_pretrained(folders[0]).encode(PROSE)[:140]
    result = cli("compare", *folders, "--ids", ",".join(map(str, ids)), *options)
    first, second = (log_probabilities(model, ids) for model in models)
    check_close("KL", result["kl"], (first.exp() * (first - second)).sum(-1))
    assert result["first_difference"] == (first.argmax(-1) != second.argmax(-1)).nonzero()[0].item()
    for side, logs in {"a": first, "b": second}.items():
        following = logs[range(len(ids) - 1), ids[1:]]
        check_close("log-probabilities", result[side]["logprobs"], following)
        assert result[side]["perplexity"] == pytest.approx(following.mean().neg().exp().item(), rel=1e-3)

    first, second = (tracer.trace(model, ids, len(ids) - 1) for model in models)
    for name, difference in result["drift"]["tensors"].items():
        expected = (first[name] - second[name]).norm() / first[name].norm()
        assert difference == pytest.approx(expected.item(), abs=1e-3), name


def test_prefer(cli, pair):
    folders, models, options = pair
    tokenizer = AutoTokenizer.from_pretrained(folders[0])
    prompt = tracer.chat_ids(folders[0], [{"role": "user", "content": STORY}])
    answers = [part for name, text in ANSWERS.items() for part in (f"--{name}", text)]
    result = cli("prefer", *folders, "--chat", STORY, *answers, "--beta", 0.5, *options)
    ratios = {}
    for name, text in ANSWERS.items():
        answer = [*tokenizer.encode(text, add_special_tokens=False), tokenizer.eos_token_id]
        assert result["tokens"][name]["ids"] == answer
        sums = {}
        for side, model in zip(["policy", "reference"], models, strict=True):
            logs = log_probabilities(model, prompt + answer)[len(prompt) - 1 :][range(len(answer)), answer]
            sums[side] = logs.sum()
            check_close("log-probabilities", result["tokens"][name][side], logs)
            check_close("their sum", result[side][name], sums[side])
        ratios[name] = sums["policy"] - sums["reference"]
    delta = ratios["chosen"] - ratios["rejected"]
    check_close("delta", result["delta"], delta)
    check_close("margin", result["margin"], 0.5 * delta)
    check_close("loss", result["loss"], -torch.nn.functional.logsigmoid(0.5 * delta))


def test_8192_tokens_never_hold_all_their_logits(cli_program, tmp_path):
    tokens, vocab = 8192, 8192
    config = LlamaConfig(
        num_hidden_layers=1,
        hidden_size=32,
        intermediate_size=32,
        num_attention_heads=1,
        vocab_size=vocab,
        max_position_embeddings=tokens,
    )
    model = seeded.write_model(tmp_path, config, torch.float32)
    ids = ["--ids", ",".join(map(str, range(tokens))), "--device", "cpu", "--json"]
    for command in (["score", model], ["compare", model, model], ["compare", model, model, "--in-turn"]):
        peak = int(
            subprocess.check_output([sys.executable, "-c", PEAK_OF_CHILD, cli_program, *command, *ids])
        )
        print(f"{command[0]}: {peak / 2**20:.0f} MiB")
        assert peak < tokens * vocab * 4 / 3
