"""Measures lamella-cli and llama.cpp on the same weights and the same device.

It needs only Python's standard library, except to convert a Hugging Face folder or to run TransformerLens.
"""

import argparse
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import llama_source
import patching_peer
import transformer_lens_peer
from bench_options import read_options
from contest import Contest, Device, Work
from programs import Failure, run_json
from subjects import Subject
from table import Table

MOST_ACCURACY_TOKENS = 256


def choose_device(cli: Path, wanted: str | None) -> Device:
    devices = run_json(cli, "devices", "--json")["devices"]
    for entry in devices:
        if wanted and entry["kind"] == "processor" and wanted.startswith("cpu:"):
            return Device(wanted, wanted, entry["kind"])
        if wanted in (None, "auto", entry["id"], entry["id"].partition(":")[0]):
            return Device(entry["id"], entry["name"], entry["kind"])
    raise Failure(f"There is no {wanted}. Choose from {', '.join(entry['id'] for entry in devices)}.")


def peer_for(device: Device) -> Path:
    if device.is_processor:
        return llama_source.compiled_programs("avx2" if device.id == "cpu:avx2" else "native") / "llama-bench"
    return llama_source.vulkan_programs() / "llama-bench"


def print_peer_features(contest: Contest) -> None:
    features = contest.peer_features()
    integer_dot, matrix_cores = features.get("int dot", "0"), features.get("matrix cores", "none")
    print(f"llama.cpp has int dot: {integer_dot}, matrix cores: {matrix_cores}")
    if contest.device.is_gpu and (integer_dot != "1" or matrix_cores == "none"):
        print("WARNING: llama.cpp is not at its best, unless this GPU lacks them too.")


def works_of(options: argparse.Namespace) -> Iterator[Work]:
    for depth in options.depth:
        prefills = "prefill" in options.only and not (options.targets and depth != options.depth[0])
        gen_tokens = options.gen_tokens if "decode" in options.only else 0
        for prompt_tokens in options.prompt_tokens if prefills else [0]:
            if prompt_tokens or gen_tokens:
                yield Work(prompt_tokens, gen_tokens, depth)
            gen_tokens = 0


def measure(contest: Contest, model: str, scratch: Path, options: argparse.Namespace) -> bool:
    """Whether every row was measured."""
    subject = Subject(contest.cli, model, options.seeded_as, scratch, options.keep)
    table = Table(contest, model)
    labels = (options.formats or [subject.format]) + options.quantise
    for label, file in subject.files(labels, contest.llama_bench.with_name("llama-quantize")):
        for work in works_of(options):
            table.add_speeds(label, file, work)
        if "open" in options.only:
            table.add_opening(label, file, max(options.depth) or max(options.prompt_tokens))
        if "accuracy" in options.only:
            table.add_accuracy(label, file, subject.vocab, min(*options.prompt_tokens, MOST_ACCURACY_TOKENS))
        if "launch" in options.only:
            table.add_launch(label, file)
    return table.is_whole


def main() -> None:
    options = read_options()
    cli = options.lamella_cli.absolute()
    device = choose_device(cli, options.device)
    if options.targets and device.is_processor:
        raise Failure(
            "The targets are for a GPU, and none was chosen. If `lamella-cli devices` lists none, "
            "set VK_DRIVER_FILES to its driver's manifest. `--device vulkan` also takes a software driver."
        )
    options.prompt_tokens = options.prompt_tokens or [128 if device.kind == "software" else 512]
    options.gen_tokens = options.gen_tokens or (8 if device.kind == "software" else 128)
    contest = None
    if not options.transformer_lens and not options.patching:
        llama_bench = (options.llama_bench or peer_for(device)).absolute()
        contest = Contest(cli, llama_bench, device, options.threads, options.repeat)
        if not device.is_processor:
            print_peer_features(contest)
    is_whole = True
    for model in options.models:
        # Not in /tmp, which may be memory and too small for the weights.
        with tempfile.TemporaryDirectory(dir=os.environ.get("TMPDIR", "/var/tmp")) as scratch:
            if contest:
                is_whole &= measure(contest, model, Path(scratch), options)
            elif options.patching:
                patching_peer.compare(cli, model, device.id)
            else:
                transformer_lens_peer.compare(cli, model, Path(scratch), device.id, options.repeat)
    if not is_whole:
        raise Failure("Some rows were not measured.")


if __name__ == "__main__":
    try:
        main()
    except (Failure, OSError) as failure:
        raise SystemExit(str(failure)) from failure
