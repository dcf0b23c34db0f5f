"""Runs lamella-cli on token ids and sets its numbers beside those of transformers."""

from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from safetensors.torch import load
from tokenizers import Tokenizer

import llama_cpp_logits
import to_gguf
import tracer

EXACT_ERROR = 1e-3
DEFAULT_KL = 1e-4
Heads = Sequence[tuple[int, int]]


def mean_kl(reference: torch.Tensor, ours: torch.Tensor) -> float:
    assert ours.shape == reference.shape
    expected, actual = reference.double().log_softmax(-1), ours.double().log_softmax(-1)
    return float((expected.exp() * (expected - actual)).sum(-1).mean())


def relative_error(reference: torch.Tensor, ours: torch.Tensor) -> float:
    assert ours.shape == reference.shape
    seen = ~reference.isneginf()  # A score outside the window is masked.
    assert ours[~seen].isneginf().all()
    return float((ours - reference)[seen].norm() / reference[seen].norm())


class Comparison:
    """One model folder in both implementations, with Lamella on `device`. `options` go to lamella-cli.

    Given a `converted` file of the same model, Lamella opens that instead.
    """

    def __init__(
        self, cli: Callable[..., Any], device: str, folder: Path, converted: Path | None = None
    ) -> None:
        self.cli, self.device, self.folder, self.opened = cli, device, folder, converted or folder
        self.model = tracer.load(folder)
        # Rows beyond the tokenizer are padding, which Lamella never samples and transformers would.
        tokens = Tokenizer.from_file(str(folder / "tokenizer.json")).get_vocab_size()
        self.model.generation_config.suppress_tokens = (
            list(range(tokens, self.model.config.vocab_size)) or None
        )

    def run(self, command: str, ids: Sequence[int], *options: object) -> Any:
        return self.cli(
            command, self.opened, "--device", self.device, "--ids", ",".join(map(str, ids)), *options
        )

    def tensors(self, command: str, ids: Sequence[int], *options: object) -> tracer.Trace:
        """The last option is the one that takes the file to write."""
        with TemporaryDirectory() as scratch:
            path = Path(scratch) / "out.safetensors"
            self.run(command, ids, *options, path)
            return load(path.read_bytes())

    def trace(self, ids: Sequence[int], *options: object) -> tracer.Trace:
        return self.tensors("trace", ids, *options, "--out")

    def logits(self, ids: Sequence[int], *options: object) -> torch.Tensor:
        return self.tensors("score", ids, *options, "--logits")["logits"]

    def generate(self, ids: Sequence[int], limit: int, *options: object) -> Any:
        return self.run("generate", ids, "--max-tokens", limit, "--temperature", 0, *options)

    def check_exact_trace(self, ids: Sequence[int], position: int, *options: object) -> None:
        self.check_against(tracer.trace(self.model, ids, position), ids, position, *options)

    def check_against(
        self, reference: tracer.Trace, ids: Sequence[int], position: int, *options: object
    ) -> None:
        ours = self.trace(ids, "--exact", "--token", position, *options)
        assert sorted(ours) == sorted(reference)
        errors = {name: relative_error(reference[name], ours[name]) for name in reference}
        print(f"largest relative error {max(errors.values()):.1e}")
        assert {name: error for name, error in errors.items() if not error <= EXACT_ERROR} == {}

    def check_exact_greedy(self, ids: Sequence[int], limit: int, *options: object) -> list[int]:
        reference = tracer.greedy(self.model, ids, limit)
        assert self.generate(ids, limit, "--exact", *options)["ids"] == reference
        return reference

    def default_kl_limit(
        self, llama_cpp: Path, ids: Sequence[int], reference: torch.Tensor, ablated: Heads = ()
    ) -> float:
        """DEFAULT_KL, or 1.1 times llama.cpp's on the same weights if that is more."""
        with TemporaryDirectory() as scratch:
            file, logits = self.opened, Path(scratch) / "logits"
            if file.is_dir():
                file, weights = Path(scratch) / "model.gguf", to_gguf.read_weights(self.opened)
                width = self.model.config.head_dim
                for layer, head in ablated:
                    weights[f"model.layers.{layer}.self_attn.o_proj.weight"][
                        :, head * width : (head + 1) * width
                    ] = 0
                to_gguf.convert(self.opened, file, weights)
            llama_cpp_logits.write_logits(
                llama_cpp / "lib", file, ids, logits, llama_cpp_logits.PROCESSOR_AT_ONCE
            )
            theirs = mean_kl(
                reference, torch.from_numpy(np.fromfile(logits, np.float32)).view(reference.shape)
            )
        print(f"llama.cpp's mean KL {theirs:.2e}")
        # A larger one would mean that it ran another model.
        assert theirs < 0.05
        return max(DEFAULT_KL, 1.1 * theirs)

    def check_default_kl(
        self, ids: Sequence[int], *options: object, llama_cpp: Path | None = None, ablated: Heads = ()
    ) -> None:
        """Only the processor rounds activations as llama.cpp does, so only it may use llama.cpp's limit."""
        reference = tracer.logits(self.model, ids)
        divergence = mean_kl(reference, self.logits(ids, *options))
        print(f"mean KL {divergence:.2e}")
        if divergence >= DEFAULT_KL and llama_cpp and self.device == "cpu":
            assert divergence <= self.default_kl_limit(llama_cpp, ids, reference, ablated)
        else:
            assert divergence < DEFAULT_KL
