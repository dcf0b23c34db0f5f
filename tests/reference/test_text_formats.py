"""Each kind of tokenizer in each file format, against published vectors, tokenizers and SentencePiece."""

import json
import random
import shutil

import gguf
import pytest
import sentencepiece
from sentencepiece import sentencepiece_model_pb2
from tokenizers import AddedToken, Tokenizer, models, pre_tokenizers, trainers

import vocabularies
from mixed_text import mixed_strings

STRINGS = mixed_strings(10_000, ["<s", "s>", "<0x0A>"])
TEKKEN_WORDS = (
    r"[^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]*[\p{Ll}\p{Lm}\p{Lo}\p{M}]+"
    r"|[^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]+[\p{Ll}\p{Lm}\p{Lo}\p{M}]*"
    r"|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)


@pytest.fixture
def encode(cli):
    # Not --file, which reads CRLF as LF.
    return lambda model, text: cli("tokenize", model, "--no-bos", f"--prompt={text}")["ids"]


@pytest.fixture
def assert_same_ids(encode):
    def check(model, theirs, separator):
        """A special token between the strings keeps them apart, so that one call serves many."""
        for first in range(0, len(STRINGS), 2500):
            text = separator.join(STRINGS[first : first + 2500])
            ours, expected = encode(model, text), theirs.encode(text, add_special_tokens=False).ids
            pairs = enumerate(zip(ours, expected, strict=False))
            at = next((at for at, (a, b) in pairs if a != b), min(len(ours), len(expected)))
            near = slice(max(at - 3, 0), at + 6)
            assert ours[near] == expected[near], ascii(theirs.decode(expected[near]))

    return check


@pytest.fixture
def folder(tmp_path, sample):
    shutil.copyfile(sample / "config.json", tmp_path / "config.json")
    return tmp_path


@pytest.fixture
def tiktoken_folder(folder, shared):
    shutil.copyfile(shared / "data/vocab/llama3-tokenizer.model", folder / "tokenizer.model")
    special = enumerate(vocabularies.LLAMA3_SPECIAL, start=128_000)
    added = {number: {"content": token, "special": True} for number, token in special}
    config = {"added_tokens_decoder": added, "bos_token": "<|begin_of_text|>"}
    (folder / "tokenizer_config.json").write_text(json.dumps(config))
    return folder


def assert_vectors(encode, model, stem, separator):
    texts = stem.with_suffix(".gguf.inp").read_bytes().decode().split("\n__ggml_vocab_test__\n")[:-1]
    answers = [
        list(map(int, line.split())) for line in stem.with_suffix(".gguf.out").read_text().splitlines()
    ]
    assert len(texts) == len(answers) >= 46
    between = encode(model, separator)
    assert encode(model, separator.join(texts) + separator) == [id for ids in answers for id in ids + between]


def write_gguf(file, tokenizer, pre=None):
    description = json.loads(tokenizer.to_str())
    tokens = [tokenizer.id_to_token(number) for number in range(tokenizer.get_vocab_size())]
    special = {token["content"] for token in description["added_tokens"]}
    writer = gguf.GGUFWriter(file, "llama")
    writer.add_tokenizer_model("gpt2")
    if pre:
        writer.add_tokenizer_pre(pre)
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType["CONTROL" if token in special else "NORMAL"] for token in tokens])
    writer.add_token_merges([" ".join(pair) for pair in description["model"]["merges"]])
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.close()
    return file


def test_llama2_gguf(encode, assert_same_ids, shared, llama2_vocabulary):
    file = shared / "data/vocab/ggml-vocab-llama-spm.gguf"
    assert_vectors(encode, file, file, "</s>")
    assert_same_ids(file, vocabularies.llama2(llama2_vocabulary), "</s>")


@pytest.mark.parametrize(
    ("scheme", "split", "normalized"),
    [
        (None, False, False),
        (None, False, True),
        ("first", False, False),
        ("always", True, True),
        ("never", False, False),
    ],
)
def test_sentencepiece_json(
    cli, encode, assert_same_ids, folder, llama2_vocabulary, scheme, split, normalized
):
    """The leading space and the space after a special token depend on the pipeline that the file ships."""
    metaspace = scheme and pre_tokenizers.Metaspace(prepend_scheme=scheme, split=split)
    theirs = vocabularies.llama2(llama2_vocabulary, metaspace)
    theirs.add_special_tokens([AddedToken("<sep>", normalized=normalized, special=True)])
    theirs.save(str(folder / "tokenizer.json"))
    assert_same_ids(folder, theirs, "<sep>")
    for text in ["hello", " hello", "▁hello", "  你好 😀", "<s>a <sep> b</s> c", "\n"]:
        ids = theirs.encode(text).ids
        assert encode(folder, text) == ids
        decoded = cli("tokenize", folder, "--ids", ",".join(map(str, ids)))["text"]
        assert normalized or decoded == theirs.decode(ids, skip_special_tokens=False)


def test_sentencepiece_model(cli, encode, assert_same_ids, folder, llama2_vocabulary):
    proto = sentencepiece_model_pb2.ModelProto(
        trainer_spec={"model_type": "BPE", "byte_fallback": True},
        normalizer_spec={"name": "identity", "remove_extra_whitespaces": False},
    )
    vocabulary = llama2_vocabulary
    for piece, score, kind in zip(vocabulary.tokens, vocabulary.scores, vocabulary.types, strict=True):
        proto.pieces.add(piece=piece, score=score, type=kind)
    (folder / "tokenizer.model").write_bytes(proto.SerializeToString())
    theirs = sentencepiece.SentencePieceProcessor(str(folder / "tokenizer.model"))
    strings = [text for text in STRINGS if "<s>" not in text]
    for first in range(0, len(strings), 2500):
        batch = strings[first : first + 2500]
        expected = [id for ids in theirs.encode(batch, add_eos=True) for id in ids]
        assert encode(folder, "</s>".join(batch) + "</s>") == expected
    assert cli("tokenize", folder, "--prompt", "Hi")["ids"] == theirs.encode("Hi", add_bos=True)

    (folder / "tokenizer_config.json").write_text('{"legacy": false}')
    metaspace = pre_tokenizers.Metaspace(prepend_scheme="first", split=False)
    assert_same_ids(folder, vocabularies.llama2(vocabulary, metaspace), "</s>")


def test_llama3_in_three_formats(cli, encode, assert_same_ids, tiktoken_folder, shared, llama_cpp_files):
    """The vectors hold " Việt", which only a look-up of the whole word reaches."""
    folder, vectors = tiktoken_folder, shared / "data/vocab/ggml-vocab-llama-bpe.gguf"
    theirs = vocabularies.llama3(folder / "tokenizer.model")
    for model in [folder, llama_cpp_files / vectors.name]:
        assert_vectors(encode, model, vectors, "<|eot_id|>")
        assert_same_ids(model, theirs, "<|eot_id|>")
        assert cli("tokenize", model, "--prompt", " Việt")["ids"] == [128_000, 101_798]
    theirs.save(str(folder / "tokenizer.json"))
    assert_vectors(encode, folder, vectors, "<|eot_id|>")
    assert_same_ids(folder, theirs, "<|eot_id|>")


def test_qwen2(encode, assert_same_ids, folder, shared, llama_cpp_files):
    file = llama_cpp_files / "ggml-vocab-qwen2.gguf"
    assert_vectors(encode, file, shared / "data/vocab" / file.name, "<|im_end|>")
    theirs = vocabularies.qwen2(vocabularies.GgufVocabulary.read(file))
    theirs.save(str(folder / "tokenizer.json"))
    for model in [file, folder]:
        assert_same_ids(model, theirs, "<|im_end|>")


def test_long_words(encode, folder, llama2_vocabulary):
    """Past 1,024 symbols with no seam, merges wait in lists by rank."""
    theirs = vocabularies.llama2(llama2_vocabulary)
    theirs.save(str(folder / "tokenizer.json"))
    rng = random.Random(5)
    words = ["".join(rng.choices(letters, k=20_000)) for letters in ["a", " ", "ab", "=-", "etaoins"]]
    assert encode(folder, "\n".join(words)) == theirs.encode("\n".join(words)).ids


def test_gpt2_vectors(encode, llama_cpp_files):
    file = llama_cpp_files / "ggml-vocab-gpt-2.gguf"
    assert_vectors(encode, file, file, "<|endoftext|>")


def test_smollm2_and_an_old_gguf_of_it_that_names_no_pre_tokenizer(assert_same_ids, smollm2, tmp_path):
    theirs = Tokenizer.from_file(str(smollm2 / "tokenizer.json"))
    for model in [smollm2, write_gguf(tmp_path / "old.gguf", theirs)]:
        assert_same_ids(model, theirs, "<|im_end|>")


def test_tekken_gguf(assert_same_ids, tmp_path):
    theirs = vocabularies.byte_level(models.BPE(ignore_merges=True), TEKKEN_WORDS)
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(vocab_size=4000, special_tokens=["[INST]"], initial_alphabet=alphabet)
    theirs.train_from_iterator(STRINGS, trainer)
    assert_same_ids(write_gguf(tmp_path / "tekken.gguf", theirs, "tekken"), theirs, "[INST]")
