"""Runs lamella-cli on token ids and sets its numbers beside those of transformers."""

from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from safetensors.torch import load
from tokenizers import Tokenizer

import tracer

EXACT_ERROR = 1e-3
DEFAULT_KL = 1e-4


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
    """One model folder in both implementations. `options` go to lamella-cli.

    Given a `converted` file of the same model, Lamella opens that instead.
    """

    def __init__(self, cli: Callable[..., Any], folder: Path, converted: Path | None = None) -> None:
        self.cli, self.folder, self.opened = cli, folder, converted or folder
        self.model = tracer.load(folder)
        # Rows beyond the tokenizer are padding, which Lamella never samples and transformers would.
        tokens = Tokenizer.from_file(str(folder / "tokenizer.json")).get_vocab_size()
        self.model.generation_config.suppress_tokens = (
            list(range(tokens, self.model.config.vocab_size)) or None
        )

    def run(self, command: str, ids: Sequence[int], *options: object) -> Any:
        return self.cli(command, self.opened, "--ids", ",".join(map(str, ids)), *options)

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
        reference = tracer.trace(self.model, ids, position)
        ours = self.trace(ids, "--exact", "--token", position, *options)
        assert sorted(ours) == sorted(reference)
        errors = {name: relative_error(reference[name], ours[name]) for name in reference}
        print(f"largest relative error {max(errors.values()):.1e}")
        assert {name: error for name, error in errors.items() if not error <= EXACT_ERROR} == {}

    def check_exact_greedy(self, ids: Sequence[int], limit: int, *options: object) -> list[int]:
        reference = tracer.greedy(self.model, ids, limit)
        assert self.generate(ids, limit, "--exact", *options)["ids"] == reference
        return reference

    def check_default_kl(self, ids: Sequence[int], *options: object) -> None:
        divergence = mean_kl(tracer.logits(self.model, ids), self.logits(ids, *options))
        print(f"mean KL {divergence:.1e}")
        assert divergence < DEFAULT_KL
