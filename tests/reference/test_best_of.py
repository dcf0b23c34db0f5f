"""`best-of` against transformers in float32."""

import json

import pytest
import torch

import tracer


def answer_log_probability(model, prompt, answer):
    logs = tracer.logits(model, prompt + answer).double().log_softmax(-1)[len(prompt) - 1 : -1]
    return logs.gather(1, torch.tensor(answer)[:, None]).sum().item()


def test_likelihoods_rewards_and_pairs(cli, sample, device, tmp_path):
    reference = sample.with_name("sample-base")
    pairs = tmp_path / "pairs.jsonl"
    sampling = ["--n", 5, "--temperature", 4, "--max-tokens", 14, "--seed", 1]
    judging = ["--reference", reference, "--beta", 0.5, "--pairs", pairs]
    result = cli(
        "best-of", sample, "--chat", "Sort: pear, fig", *sampling, *judging, "--exact", "--device", device
    )
    prompt, candidates = result["prompt_ids"], result["candidates"]
    policy, base = (
        [answer_log_probability(model, prompt, candidate["ids"]) for candidate in candidates]
        for model in map(tracer.load, [sample, reference])
    )
    rewards = [0.5 * (own - other) for own, other in zip(policy, base, strict=True)]
    assert [candidate["logprob"] for candidate in candidates] == pytest.approx(policy, abs=1e-2)
    assert result["judges"]["reward"]["scores"] == pytest.approx(rewards, abs=1e-2)
    assert result["winner"] == rewards.index(max(rewards))

    first = json.loads(pairs.read_text().splitlines()[0])
    assert tracer.chat_ids(sample, first["prompt"]) == prompt
    assert first["chosen"] == [{"role": "assistant", "content": candidates[result["winner"]]["text"]}]
    assert first["score_rejected"] == pytest.approx(min(rewards), abs=1e-2)
