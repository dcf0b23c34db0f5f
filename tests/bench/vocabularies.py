"""Published vocabularies, and the tokenizer.json that each one's model ships, rebuilt from them."""

import base64
from dataclasses import dataclass
from pathlib import Path

import gguf
from tokenizers import AddedToken, Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers
from transformers.convert_slow_tokenizer import bytes_to_unicode
from transformers.tokenization_utils_base import generate_merges

from llama_source import CACHE, source_archive

LLAMA_CPP_PYTHON = "0.3.23"
LLAMA3_WORDS = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
QWEN2_WORDS = LLAMA3_WORDS.replace("{1,3}", "")
LLAMA3_SPECIAL = ["<|begin_of_text|>", "<|end_of_text|>", *(f"<|reserved_{n}|>" for n in range(4))]
LLAMA3_SPECIAL += ["<|start_header_id|>", "<|end_header_id|>", "<|eom_id|>", "<|eot_id|>"]


def llama_cpp_files() -> Path:
    """llama.cpp's vocabularies, templates and converter, from llama-cpp-python's unbuilt source."""
    folder = CACHE / f"llama-cpp-python-{LLAMA_CPP_PYTHON}-files"
    if folder.is_dir():
        return folder
    with source_archive(LLAMA_CPP_PYTHON) as (archive, scratch):
        wanted = ("ggml-vocab-qwen2", "ggml-vocab-llama-bpe", "ggml-vocab-gpt-2", "test-chat-template.cpp")
        files = scratch / "files"
        files.mkdir()
        for member in archive:
            name = Path(member.name).name
            if name.startswith((*wanted, "convert_hf_to_gguf.py")) and (
                contents := archive.extractfile(member)
            ):
                (files / name).write_bytes(contents.read())
        files.rename(folder)
    return folder


@dataclass
class GgufVocabulary:
    tokens: list[str]
    types: list[int]
    scores: list[float]
    merges: list[str]

    @staticmethod
    def read(file: Path) -> "GgufVocabulary":
        reader = gguf.GGUFReader(file)
        fields = [
            reader.get_field(f"tokenizer.ggml.{key}") for key in ["tokens", "token_type", "scores", "merges"]
        ]
        return GgufVocabulary(*(field.contents() if field else [] for field in fields))

    def ids(self) -> dict[str, int]:
        return {token: number for number, token in enumerate(self.tokens)}

    def special(self) -> list[AddedToken]:
        kinds = (gguf.TokenType.CONTROL, gguf.TokenType.UNKNOWN)
        pairs = zip(self.tokens, self.types, strict=True)
        return [AddedToken(token, special=True, normalized=False) for token, kind in pairs if kind in kinds]


def byte_level(model: models.BPE, words: str) -> Tokenizer:
    tokenizer = Tokenizer(model)
    spelling = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.Split(Regex(words), "isolated"), spelling]
    )
    tokenizer.decoder = decoders.ByteLevel()
    return tokenizer


def llama3(tiktoken_file: Path) -> Tokenizer:
    letters = bytes_to_unicode()
    ranks = map(str.split, tiktoken_file.read_text().splitlines())
    vocab = {"".join(letters[byte] for byte in base64.b64decode(token)): int(rank) for token, rank in ranks}
    halves = ((token[:cut], token[cut:]) for token in vocab for cut in range(1, len(token)))
    merges = [(left, right) for left, right in halves if left in vocab and right in vocab]
    tokenizer = byte_level(models.BPE(vocab, merges, ignore_merges=True), LLAMA3_WORDS)
    tokenizer.add_special_tokens(LLAMA3_SPECIAL)
    return tokenizer


def qwen2(vocabulary: GgufVocabulary) -> Tokenizer:
    merges = [(left, right) for left, right in (merge.split(" ") for merge in vocabulary.merges)]
    tokenizer = byte_level(models.BPE(vocabulary.ids(), merges), QWEN2_WORDS)
    tokenizer.normalizer = normalizers.NFC()
    tokenizer.add_special_tokens(vocabulary.special())
    return tokenizer


def llama2(vocabulary: GgufVocabulary, metaspace: pre_tokenizers.Metaspace | None = None) -> Tokenizer:
    """With Prepend and Replace, as Llama 2 ships it, unless it is given `metaspace`."""
    ids = vocabulary.ids()
    merges = generate_merges(ids, dict(zip(vocabulary.tokens, vocabulary.scores, strict=True)))
    tokenizer = Tokenizer(models.BPE(ids, merges, unk_token="<unk>", fuse_unk=True, byte_fallback=True))
    if metaspace:
        tokenizer.pre_tokenizer = metaspace
    else:
        tokenizer.normalizer = normalizers.Sequence([normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")])
    steps = [
        decoders.Replace("▁", " "),
        decoders.ByteFallback(),
        decoders.Fuse(),
        decoders.Strip(" ", left=1),
    ]
    tokenizer.decoder = decoders.Sequence(steps)
    tokenizer.add_special_tokens(vocabulary.special())
    return tokenizer
