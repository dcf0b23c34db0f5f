"""Token ids and rendered chat prompts, against transformers and tokenizers."""

import base64
import json
import random
import shutil

import pytest
from tokenizers import Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, trainers
from transformers import PreTrainedTokenizerFast
from transformers.convert_slow_tokenizer import bytes_to_unicode

FRAGMENTS = [
    *["the", "Library", "don't", "I'LL", "x_y", "--", "...", "?!", "https://a.b/c?d=1", "{{ 1 }}"],
    *[" ", " ", " ", "  ", "\n", "\n\n", "\r\n", "\t", "\x1c", "\x85", "\xa0", "\u180e", "\u3000"],
    *["7", "2024", "3.14", "½", "٣٤", "Ⅷ"],
    *["naïve", "e\u0301", "d\u0307\u0323", "\u212b", "Việt", "Привет", "λόγος", "שלום", "مرحبا"],
    *["नमस्ते", "\u0958", "สวัสดี", "你好", "こんにちは", "한국어", "\u1112\u1161\u11ab", "가\u11a7"],
    *["😀", "👩\u200d🔬", "🇫🇷", "\U0001d400", "<|im_", "<"],
]
MARKUP = ["<|im_start|>", "<|im_end|>", "<|endoftext|>"]
LLAMA3_WORDS = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
TEMPLATES = [
    "Qwen-Qwen2.5-7B-Instruct",
    "Qwen-Qwen3-0.6B",
    "meta-llama-Llama-3.1-8B-Instruct",
    "meta-llama-Llama-3.2-3B-Instruct",
    "mistralai-Mistral-Nemo-Instruct-2407",
]


def mixed_text(rng, fragments, most):
    return "".join(rng.choices(fragments, k=rng.randint(1, most)))


def conversations(count):
    rng = random.Random(1)
    fragments = [*FRAGMENTS, "\x00", "<think>\nhm\n</think>\n\n"]
    for number in range(count):
        roles = ["system"] * (number % 2) + (["user", "assistant"] * 3)[: 1 + number // 2 % 6]
        yield [
            {"role": role, "content": mixed_text(rng, fragments, 12) if rng.random() < 0.85 else ""}
            for role in roles
        ]


def llama3_pre_tokenizer():
    words = pre_tokenizers.Split(Regex(LLAMA3_WORDS), "isolated")
    return pre_tokenizers.Sequence([words, pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)])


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
    trained = Tokenizer(models.BPE(ignore_merges=ignore_merges))
    trained.normalizer = normalizers.NFC()
    trained.decoder = decoders.ByteLevel()
    trained.pre_tokenizer = llama3_pre_tokenizer()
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


def test_llama3_vectors(tokenize, folder, shared):
    data = shared / "data/vocab"
    letters = bytes_to_unicode()
    ranks = map(str.split, (data / "llama3-tokenizer.model").read_text().splitlines())
    vocab = {"".join(letters[byte] for byte in base64.b64decode(token)): int(rank) for token, rank in ranks}
    halves = ((token[:cut], token[cut:]) for token in vocab for cut in range(1, len(token)))
    merges = [(left, right) for left, right in halves if left in vocab and right in vocab]
    llama3 = Tokenizer(models.BPE(vocab, merges, ignore_merges=True))
    llama3.pre_tokenizer = llama3_pre_tokenizer()
    llama3.save(str(folder / "tokenizer.json"))
    texts = (data / "ggml-vocab-llama-bpe.gguf.inp").read_bytes().decode().split("\n__ggml_vocab_test__\n")
    answers = (data / "ggml-vocab-llama-bpe.gguf.out").read_text().splitlines()
    for text, answer in zip(texts[:-1], answers, strict=True):
        if text:
            assert tokenize(folder, "--file", text)["ids"] == list(map(int, answer.split())), ascii(text)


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
