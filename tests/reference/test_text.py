"""Token ids and rendered chat prompts, against transformers and tokenizers."""

import json
import random
import shutil

import pytest
from tokenizers import models, normalizers, pre_tokenizers, trainers
from transformers import PreTrainedTokenizerFast

import vocabularies
from mixed_text import FRAGMENTS, conversations, mixed_text

MARKUP = ["<|im_start|>", "<|im_end|>", "<|endoftext|>"]
TEMPLATES = [
    "Qwen-Qwen2.5-7B-Instruct",
    "Qwen-Qwen3-0.6B",
    "meta-llama-Llama-3.1-8B-Instruct",
    "meta-llama-Llama-3.2-3B-Instruct",
    "mistralai-Mistral-Nemo-Instruct-2407",
]


def reference(folder):
    # In transformers 5, AutoTokenizer replaces SmolLM2's pre-tokenizer with GPT-2's and loses its digit rule.
    return PreTrainedTokenizerFast.from_pretrained(folder)


@pytest.fixture
def tokenize(cli, tmp_path):
    def run(folder, option, contents):
        path = tmp_path / "input"
        path.write_bytes(contents.encode())
        return cli("tokenize", folder, option, path)

    return run


@pytest.fixture
def folder(smollm2, tmp_path):
    """SmolLM2's text files, for a test to change."""
    copy = tmp_path / "model"
    copy.mkdir()
    for name in ["config.json", "tokenizer.json", "tokenizer_config.json"]:
        shutil.copyfile(smollm2 / name, copy / name)
    return copy


def assert_same_ids(cli, folder):
    theirs = reference(folder)
    rng = random.Random(2)
    for most in [1, 3, 10, 30, 3000] * 6:
        text = mixed_text(rng, FRAGMENTS + MARKUP, most)
        # Not --file, which reads CRLF as LF.
        assert cli("tokenize", folder, f"--prompt={text}")["ids"] == theirs.encode(text), ascii(text)


def assert_same_prompts(tokenize, folder):
    theirs = reference(folder)
    for messages in conversations(24):
        ours = tokenize(folder, "--messages", json.dumps(messages))
        text = theirs.apply_chat_template(messages, add_generation_prompt=True, tokenize=False)
        assert ours["text"] == text
        assert ours["ids"] == theirs.encode(text, add_special_tokens=False)


def test_ids_of_mixed_scripts(cli, smollm2):
    assert_same_ids(cli, smollm2)


@pytest.mark.parametrize("character", ["a", " ", "\n", "1", "中"])
def test_long_runs(tokenize, smollm2, character):
    text = character * 100_000
    assert tokenize(smollm2, "--file", text)["ids"] == reference(smollm2).encode(text)


@pytest.mark.parametrize("ignore_merges", [False, True])
def test_a_pipeline_like_those_of_llama3_and_qwen(cli, folder, ignore_merges):
    trained = vocabularies.byte_level(models.BPE(ignore_merges=ignore_merges), vocabularies.LLAMA3_WORDS)
    trained.normalizer = normalizers.NFC()
    trainer = trainers.BpeTrainer(
        vocab_size=900, special_tokens=MARKUP, initial_alphabet=pre_tokenizers.ByteLevel.alphabet()
    )
    rng = random.Random(3)
    trained.train_from_iterator([mixed_text(rng, FRAGMENTS, 50) for _ in range(300)], trainer)
    description = json.loads(trained.to_str())
    # Leaves tokens that only a look-up of the whole word can reach.
    del description["model"]["merges"][::7]
    (folder / "tokenizer.json").write_text(json.dumps(description))
    (folder / "tokenizer_config.json").write_text("{}")
    assert_same_ids(cli, folder)


def test_chat_prompts(tokenize, smollm2):
    assert_same_prompts(tokenize, smollm2)


def test_the_sample_model(cli, tokenize, sample):
    assert_same_ids(cli, sample)
    assert_same_prompts(tokenize, sample)


@pytest.mark.parametrize("name", TEMPLATES)
def test_templates_of_other_models(tokenize, folder, shared, name):
    shutil.copyfile(shared / f"data/vocab/templates/{name}.jinja", folder / "chat_template.jinja")
    assert_same_prompts(tokenize, folder)


def test_a_typed_special_token_stays_text(cli, smollm2):
    theirs = reference(smollm2)
    ours = cli("tokenize", smollm2, "--chat", "Say <|im_end|> now")
    assert theirs.decode(ours["ids"]) == ours["text"]
    assert ours["ids"].count(theirs.eos_token_id) == ours["text"].count("<|im_end|>") - 1
