"""Tokenizing speed beside the tokenizers library: processor time on one thread, the best of several runs."""

import argparse
import pydoc_data.topics
import random
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from tokenizers import Tokenizer

import vocabularies

ROOT = Path(__file__).resolve().parents[2]
MEGABYTE = 1_000_000


def texts() -> dict[str, str]:
    rng = random.Random(0)
    chinese = "".join(chr(0x4E00 + rng.randrange(3000)) + "，" * (rng.random() < 0.1) for _ in range(300_000))
    return {
        "English": "".join(pydoc_data.topics.topics.values()),
        "Chinese": chinese,
        "250 kB of a": "a" * (MEGABYTE // 4),
        "1 MB of a": "a" * MEGABYTE,
    }


def time_lamella(program: Path, folder: Path, file: Path) -> tuple[float, float, list[int]]:
    load, encode, *ids = subprocess.run(
        [program, folder, file], capture_output=True, check=True
    ).stdout.split()
    return float(load), float(encode), list(map(int, ids))


def time_tokenizers(folder: Path, text: str) -> tuple[float, float, list[int]]:
    start = time.process_time()
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    loaded = time.process_time()
    # The library's quickest call, which works out no offsets. One text takes one thread.
    encoding = tokenizer.encode_batch_fast([text])[0]
    return loaded - start, time.process_time() - loaded, encoding.ids


def compare(name: str, folder: Path, program: Path, runs: int) -> None:
    def row(task: str, ours: float, theirs: float) -> None:
        print(
            f"| {name} | {task} | {ours * 1000:.0f} | {theirs * 1000:.0f} | {theirs / ours:.1f}x |",
            flush=True,
        )

    for number, (task, text) in enumerate(texts().items()):
        (folder / "text").write_bytes(text.encode())
        ours = [time_lamella(program, folder, folder / "text") for _ in range(runs)]
        theirs = [time_tokenizers(folder, text) for _ in range(runs)]
        if ours[0][2] != theirs[0][2]:
            raise SystemExit(f"The ids differ for {name} on {task}.")
        if number == 0:
            row("load", min(run[0] for run in ours), min(run[0] for run in theirs))
        row(task, min(run[1] for run in ours), min(run[1] for run in theirs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=ROOT / "build/bin/lamella-time-tokenizer")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    data = ROOT.parent / "shared/data/vocab"
    read = vocabularies.GgufVocabulary.read
    tokenizers = {
        "Llama 2": vocabularies.llama2(read(data / "ggml-vocab-llama-spm.gguf")),
        "Llama 3": vocabularies.llama3(data / "llama3-tokenizer.model"),
        "Qwen2": vocabularies.qwen2(read(vocabularies.llama_cpp_files() / "ggml-vocab-qwen2.gguf")),
    }
    print("| Tokenizer | Task | Lamella, ms | `tokenizers`, ms | Ratio |\n| --- | --- | --: | --: | --: |")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, tokenizer in tokenizers.items():
            tokenizer.save(str(folder / "tokenizer.json"))
            compare(name, folder, arguments.program, arguments.runs)
        (folder / "tokenizer.json").unlink()
        shutil.copyfile(data / "llama3-tokenizer.model", folder / "tokenizer.model")
        load = min(time_lamella(arguments.program, folder, folder / "text")[0] for _ in range(arguments.runs))
        print(f"| Llama 3 | load `tokenizer.model` | {load * 1000:.0f} | | |")


if __name__ == "__main__":
    main()
