"""Chats on SentencePiece vocabularies, and what ends or pads a reply, against transformers."""

import ast
import json
import re
import shutil

import pytest
import torch
from tokenizers import AddedToken, Tokenizer, pre_tokenizers
from transformers import LlamaConfig, PreTrainedTokenizerFast

import seeded
import vocabularies
from mixed_text import conversations

# As llama.cpp's tests name them. Vigogne's is Llama 2's, with a default system message.
PUBLISHED = {
    "llama2": "bofenghuang/vigogne-2-70b-chat",
    "llama3": "Llama-3",
    "mistral-v0.1": "mistralai/Mistral-7B-Instruct-v0.2 (NOTE",
    "mistral-v0.2": "mistralai/Mistral-7B-Instruct-v0.2 (mistralai",
    "mistral-v0.3": "Mistral-Large-Instruct-2407",
}
# TinyLlama's layout, which depends on trim_blocks.
ROLE_LINES = (
    "{% for message in messages %}\n{{ '<|' + message['role'] + '|>\n' + message['content'] + eos_token }}\n"
    "{% if loop.last and add_generation_prompt %}\n{{ '<|assistant|>' }}\n{% endif %}\n{% endfor %}"
)


def published_template(files, name):
    source = (files / "test-chat-template.cpp").read_text()
    return ast.literal_eval(re.search(rf'"{re.escape(name)}.*\n.*?\*/ (".*"),\n', source)[1])


@pytest.fixture
def assert_same_prompt(cli, tmp_path, sample):
    shutil.copyfile(sample / "config.json", tmp_path / "config.json")

    def check(theirs, messages):
        (tmp_path / "messages.json").write_text(json.dumps(messages))
        ours = cli("tokenize", tmp_path, "--messages", tmp_path / "messages.json")
        assert ours["text"] == theirs.apply_chat_template(
            messages, add_generation_prompt=True, tokenize=False
        )
        assert ours["ids"] == theirs.encode(ours["text"], add_special_tokens=False)
        return ours["ids"]

    return check


@pytest.mark.parametrize("name", [*PUBLISHED, "tinyllama"])
def test_templates_on_sentencepiece(assert_same_prompt, tmp_path, llama2_vocabulary, llama_cpp_files, name):
    first = pre_tokenizers.Metaspace(prepend_scheme="first", split=False)
    tokenizer = vocabularies.llama2(llama2_vocabulary, first if name.startswith("mistral") else None)
    tokenizer.add_special_tokens(
        {"mistral-v0.3": ["[INST]", "[/INST]"], "llama3": vocabularies.LLAMA3_SPECIAL}.get(name, [])
    )
    theirs = PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, bos_token="<s>", eos_token="</s>", add_bos_token=True
    )
    theirs.chat_template = (
        published_template(llama_cpp_files, PUBLISHED[name]) if name in PUBLISHED else ROLE_LINES
    )
    theirs.save_pretrained(tmp_path)
    for messages in conversations(12):
        if messages[-1]["role"] == "user":
            has_no_system_role = name == "mistral-v0.1" and messages[0]["role"] == "system"
            ids = assert_same_prompt(theirs, messages[has_no_system_role:])
            assert ids[:2] != [1, 1]


def test_qwen3_reasoning_in_earlier_replies(assert_same_prompt, tmp_path, smollm2, shared):
    tokenizer = Tokenizer.from_file(str(smollm2 / "tokenizer.json"))
    tokenizer.add_tokens(
        [AddedToken(token, normalized=False) for token in ["<think>", "</think>", "<tool_call>"]]
    )
    theirs = PreTrainedTokenizerFast(tokenizer_object=tokenizer)
    theirs.chat_template = (shared / "data/vocab/templates/Qwen-Qwen3-0.6B.jinja").read_text()
    theirs.save_pretrained(tmp_path)
    question = {"role": "user", "content": "Why?"}
    for content in ["<think>\nHm.\n</think>\n\nSo. <tool_call>", "<think>\nCut short"]:
        reply = {"role": "assistant", "content": content}
        for messages in [[question, reply], [question, reply, question]]:
            assert max(assert_same_prompt(theirs, messages)) >= theirs.convert_tokens_to_ids("<think>")


@pytest.fixture(scope="module")
def padded_model(tmp_path_factory):
    shape = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2, "num_hidden_layers": 1}
    config = LlamaConfig(**shape, vocab_size=8192, eos_token_id=None)
    return seeded.write_model(tmp_path_factory.mktemp("padded"), config, torch.float32, "1GB")


def test_rows_that_pad_the_vocabulary_are_never_sampled(cli, padded_model):
    size = Tokenizer.from_file(str(padded_model / "tokenizer.json")).get_vocab_size()
    options = ["--temperature", 2, "--top-k", 0, "--top-p", 1, "--seed", 1, "--max-tokens", 32]
    ids = cli("generate", padded_model, "--ids", "1,2", *options)["ids"]
    assert len(ids) > 16 and max(ids) < size <= 4096


@pytest.mark.parametrize("listing", ["config.json", "generation_config.json"])
def test_any_of_several_end_tokens_ends_a_reply(cli, padded_model, tmp_path, listing):
    folder = shutil.copytree(padded_model, tmp_path / "model")
    arguments = ["generate", folder, "--ids", "1,2", "--temperature", 0, "--max-tokens", 8]
    ids = cli(*arguments)["ids"]
    for name in ["config.json", "generation_config.json"]:
        settings = json.loads((folder / name).read_text())
        settings["eos_token_id"] = [8000, ids[3]] if name == listing else 8001
        (folder / name).write_text(json.dumps(settings))
    reply = cli(*arguments)
    assert (reply["ids"], reply["stop_reason"]) == (ids[: ids.index(ids[3]) + 1], "eos")
