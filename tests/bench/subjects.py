"""The model files that a benchmark runs."""

import json
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from programs import Failure, output_of, run_json


def resources_of(cli: Path) -> Path:
    return cli.parents[1] / "share/lamella"


def preset_of(cli: Path, model: str) -> dict[str, Any] | None:
    presets = json.loads((resources_of(cli) / "presets.json").read_text())
    return next((preset for preset in presets if preset["id"] == model), None)


def located(cli: Path, model: str) -> Path:
    if model == "sample":
        return resources_of(cli) / "sample"
    return Path(model if Path(model).exists() else run_json(cli, "pull", model, "--json")["path"]).absolute()


def convert(folder: Path, target: Path) -> None:
    try:
        import to_gguf
    except ImportError as error:
        raise Failure(f"Converting {folder} needs {error.name}. Give a GGUF file or a preset.") from error
    to_gguf.convert(folder, target)


def quantise(llama_quantize: Path, weights: Path, label: str, target: Path) -> None:
    partial = target.with_suffix(".partial")
    output_of(llama_quantize, weights, partial, label)
    partial.rename(target)


class Subject:
    """One model's GGUF files, each made when it is first needed. Only a preset's are worth keeping."""

    def __init__(self, cli: Path, model: str, seeded_as: str, scratch: Path, kept: Path | None) -> None:
        is_preset = preset_of(cli, model) is not None
        if is_preset and kept:
            self.folder = kept / f"{model}-{seeded_as}"
            self.folder.mkdir(parents=True, exist_ok=True)
        else:
            self.folder = Path(tempfile.mkdtemp(dir=scratch))
        self.stored = self.folder / "stored.gguf"
        if is_preset or Path(model).name == "config.json":
            if not self.stored.exists():
                output_of(cli.with_name("lamella-seed-model"), model, seeded_as, self.stored)
        elif (source := located(cli, model)).is_dir():
            convert(source, self.stored)
        else:
            self.stored = source
        facts = run_json(cli, "info", self.stored, "--json")
        self.format: str = facts["format"]
        self.vocab: int = facts["vocab"]

    def files(self, labels: list[str], llama_quantize: Path) -> Iterator[tuple[str, Path]]:
        for label in dict.fromkeys(label.upper() for label in labels):
            file = self.stored if label == self.format else self.folder / f"{label}.gguf"
            if not file.exists():
                quantise(llama_quantize, self.stored, label, file)
            os.sync()
            yield label, file
