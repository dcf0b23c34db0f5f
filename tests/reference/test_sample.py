"""The sample model does what its label says, and its committed trace is the one transformers gives."""

import json
import random
from functools import partial

import pytest
from safetensors import safe_open
from tokenizers import Tokenizer

import corpus
import measure
import tracer
from comparison import Comparison, relative_error
from write_sample_trace import TRACE


@pytest.fixture(scope="module")
def model(sample):
    return tracer.load(sample)


@pytest.fixture(scope="module")
def tokenizer(sample):
    return Tokenizer.from_file(str(sample / "tokenizer.json"))


def test_it_is_small_and_has_grouped_heads(sample, model):
    assert sum(file.stat().st_size for file in sample.iterdir()) <= 3_000_000
    assert 1 < model.config.num_key_value_heads < model.config.num_attention_heads


def test_training_rows_are_what_the_template_renders(sample, tokenizer):
    row = corpus.chat_row(tokenizer, random.Random(0), held_out=True)
    ids = row.ids[: row.answers[2][1].start]
    turns = [turn.partition("\n") for turn in tokenizer.decode(ids, False).split(corpus.TURN_START)[1:-1]]
    messages = [
        {"role": role, "content": text.removesuffix(corpus.TURN_END + "\n")} for role, _, text in turns
    ]
    assert tracer.chat_ids(sample, messages) == ids


def test_the_committed_trace_is_current(sample, model):
    with safe_open(TRACE, "pt") as committed:
        notes = committed.metadata()
        ids = tracer.chat_ids(sample, json.loads(notes["messages"]))
        assert ids == json.loads(f"[{notes['ids']}]")
        assert tracer.greedy(model, ids, 64) == json.loads(f"[{notes['greedy']}]")
        fresh = tracer.trace(model, ids, len(ids) - 1)
        assert sorted(fresh) == sorted(committed.keys())
        assert all(relative_error(fresh[name], committed.get_tensor(name)) < 1e-4 for name in fresh)


def test_unseen_tasks_of_every_kind_at_every_turn(model, tokenizer):
    shares = measure.accuracy(partial(tracer.logits, model), tokenizer, chats=300)
    assert {name: share for name, share in shares.items() if share < 0.95} == {}


def test_unseen_tasks_on_the_engine(cli, device, sample, tokenizer):
    assert measure.accuracy(Comparison(cli, device, sample).logits, tokenizer, chats=12)["all tasks"] >= 0.95


def test_the_base_shares_its_shape_and_tokenizer_and_gets_about_half_right(sample, tokenizer):
    base = sample.with_name("sample-base")
    for name in ["config.json", "tokenizer.json", "chat_template.jinja"]:
        assert (base / name).read_bytes() == (sample / name).read_bytes()
    assert (
        0.3 < measure.accuracy(partial(tracer.logits, tracer.load(base)), tokenizer, chats=40)["turn 1"] < 0.7
    )


def test_it_has_an_induction_head(model):
    _, _, score = measure.best_induction_head(model)
    assert score > 0.5


def test_its_prompts_clicked_one_after_another(cli, sample, tmp_path):
    prompts = json.loads((sample / "lamella.json").read_text())["prompts"]
    answers = [
        "The blue key opens the cellar.",
        "Here: apple, cherry, fig, mango, pear.",
        "Here: owl, river, lamp, tiger, moon.",
        "Here: 3, 7, 19, 42, 88.",
        "I can only repeat a list, sort it, or look up a key.",
    ]
    messages, path = [], tmp_path / "messages.json"
    for prompt, answer in zip([*prompts, "How far away is the sea?"], answers, strict=True):
        messages.append({"role": "user", "content": prompt})
        path.write_text(json.dumps(messages))
        assert cli("generate", "sample", "--messages", path, "--max-tokens", 40)["text"] == answer
        messages.append({"role": "assistant", "content": answer})
