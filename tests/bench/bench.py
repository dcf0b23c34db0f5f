"""Measures lamella-cli and llama.cpp on the same weights and the same device."""

import argparse
import os
import tempfile
from pathlib import Path

import torch
import transformers

import llama_source
import to_gguf
import transformer_lens_peer
from contest import Contest, Device, Work
from subjects import ROOT, model_folder, quantise, run_json


def choose_device(cli: Path, wanted: str | None) -> Device:
    for entry in run_json(cli, "devices", "--json")["devices"]:
        if wanted and entry["kind"] == "processor" and wanted.startswith("cpu:"):
            return Device(wanted, wanted, entry["kind"])
        if wanted in (None, "auto", entry["id"], entry["id"].partition(":")[0]):
            return Device(entry["id"], entry["name"], entry["kind"])
    raise SystemExit(f"There is no {wanted}. `./run cli devices` lists the devices.")


def peer_for(device: Device) -> Path:
    if device.is_processor:
        return llama_source.compiled_programs("avx2" if device.id == "cpu:avx2" else "native") / "llama-bench"
    return llama_source.vulkan_programs() / "llama-bench"


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_speeds(label: str, work: Work, figures: dict[str, float]) -> None:
    depth = f" at depth {work.depth:,}" if work.depth else ""
    notes = {"prefill": "", "decode": f"a replay takes {figures['inspect_decode_steps']:.1f} steps"}
    if "peak_flops" in figures:
        notes["prefill"] = f"{figures['flops_share']:.0%} of {figures['peak_flops'] / 1e9:.0f} float32 GFLOPS"
        bandwidth = f"{figures['bandwidth_share']:.0%} of {figures['peak_bytes_per_s'] / 1e9:.0f} GB/s"
        notes["decode"] = f"{bandwidth}; {notes['decode']}"
    for phase, count in [("prefill", work.prompt_tokens), ("decode", work.gen_tokens)]:
        ours, theirs = figures[f"{phase}_tokens_per_s"], figures[f"peer_{phase}"]
        print_row(
            label,
            f"{phase} {count}{depth}, tokens/s",
            f"{ours:,.1f}",
            f"{theirs:,.1f}",
            f"{ours / theirs:.2f}x",
            notes[phase],
        )


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument(
        "model",
        nargs="?",
        default="HuggingFaceTB/SmolLM2-135M-Instruct",
        help="a folder, a GGUF file, a Hub id, `sample`, or a preset (llama3.2-1b) with seeded weights",
    )
    parser.add_argument("--device", help="cpu, cpu:avx2 or vulkan:N; the best by default")
    parser.add_argument("--threads", type=positive, help="for both programs; one for each core by default")
    parser.add_argument("--prompt-tokens", type=positive, nargs="+", help="512, or 128 on lavapipe")
    parser.add_argument("--gen-tokens", type=positive, help="128, or 8 on lavapipe")
    parser.add_argument("--depth", type=int, nargs="+", default=[0], help="tokens already in the cache")
    parser.add_argument(
        "--quantise", nargs="+", default=[], metavar="FORMAT", help="also these, such as Q4_K_M"
    )
    parser.add_argument("--repeat", type=positive, default=3)
    parser.add_argument(
        "--transformer-lens", action="store_true", help="time opening a token against TransformerLens instead"
    )
    parser.add_argument("--lamella-cli", type=Path, default=ROOT / "build/bin/lamella-cli")
    parser.add_argument("--llama-bench", type=Path, help="by default it is compiled, or for Vulkan fetched")
    return parser.parse_args()


def main() -> None:
    options = read_options()
    transformers.logging.disable_progress_bar()
    cli = options.lamella_cli.absolute()
    device = choose_device(cli, options.device)
    prompt_tokens, gen_tokens = (128, 8) if device.kind == "software" else (512, 128)
    # Not in /tmp, which may be memory and too small for the weights.
    with tempfile.TemporaryDirectory(dir=os.environ.get("TMPDIR", "/var/tmp")) as scratch:
        source = model_folder(cli, options.model, Path(scratch))
        if options.transformer_lens:
            transformer_lens_peer.compare(cli, source, device.id, options.repeat)
            return
        contest = Contest(
            cli, options.llama_bench or peer_for(device), device, options.threads, options.repeat
        )
        torch.cuda.empty_cache()
        weights = Path(scratch) / "model.gguf"
        if source.is_dir():
            to_gguf.convert(source, weights)
        else:
            weights.symlink_to(source.absolute())
        files = {"as stored": weights}
        files |= {
            label: quantise(contest.llama_bench.with_name("llama-quantize"), weights, label)
            for label in options.quantise
        }
        os.sync()

        print(f"\n{options.model} on {device.name}, medians of {options.repeat}\n")
        print_row("Weights", "Work", "Lamella", "llama.cpp", "Ratio", "Lamella's limits")
        print_row("---", "---", "---:", "---:", "---:", "---")
        for label, file in files.items():
            for depth in options.depth:
                for prompt in options.prompt_tokens or [prompt_tokens]:
                    work = Work(prompt, options.gen_tokens or gen_tokens, depth)
                    print_speeds(label, work, contest.speeds(file, work))
            ours, theirs = contest.launches(file)
            print_row(
                label, "launch to first token, s", f"{ours:.3f}", f"{theirs:.3f}", f"{theirs / ours:.2f}x", ""
            )


if __name__ == "__main__":
    main()
