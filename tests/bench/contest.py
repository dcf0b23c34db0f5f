"""Lamella and llama.cpp on one file and one device, in turns, so that both meet the same conditions."""

import random
import statistics
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import llama_cpp_logits
import llama_source
from programs import Failure, output_of, run_json

LAUNCH_TOKENS = 16
EVERY_LAYER = 999


@dataclass(frozen=True)
class Device:
    id: str
    name: str
    kind: str

    @property
    def is_processor(self) -> bool:
        return self.kind == "processor"

    @property
    def is_gpu(self) -> bool:
        return self.kind in ("discrete", "integrated")

    @property
    def vulkan_index(self) -> str:
        return "" if self.is_processor else self.id.removeprefix("vulkan:")


@dataclass(frozen=True)
class Work:
    """A count of 0 skips its part."""

    prompt_tokens: int
    gen_tokens: int
    depth: int

    def options(self) -> list[str]:
        return [f"--{name.replace('_', '-')}={value}" for name, value in vars(self).items()]


@dataclass(frozen=True)
class Contest:
    cli: Path
    llama_bench: Path
    device: Device
    threads: int | None
    repeats: int

    @property
    def peer_environment(self) -> dict[str, str]:
        return {"GGML_VK_VISIBLE_DEVICES": self.device.vulkan_index}

    def ours(self, command: str, weights: Path, *options: object) -> Any:
        settings: list[object] = ["--device", self.device.id, "--gpu-layers", EVERY_LAYER, *options]
        settings += ["--threads", self.threads] if self.threads else []
        return run_json(self.cli, command, weights, *settings, "--json")

    def theirs(self, weights: Path, *options: object) -> list[Any]:
        settings: list[object] = ["-m", weights, "-ngl", 0 if self.device.is_processor else EVERY_LAYER]
        settings += ["-t", self.threads] if self.threads else []
        results: list[Any] = run_json(
            self.llama_bench, *settings, *options, "-o", "json", environment=self.peer_environment
        )
        if not self.device.is_processor and self.device.name not in results[0]["gpu_info"]:
            raise Failure(
                f"llama.cpp ran on {results[0]['gpu_info'] or 'the CPU'}, not on {self.device.name}."
            )
        return results

    def peer_features(self) -> dict[str, str]:
        """What llama.cpp's banner says of a Vulkan device, such as its `int dot` and `matrix cores`."""
        _, banner = output_of(self.llama_bench, "--list-devices", environment=self.peer_environment)
        for line in banner.splitlines():
            if self.device.name in line and " | " in line:
                return {key: value for key, _, value in (part.partition(": ") for part in line.split(" | "))}
        raise Failure(f"{self.llama_bench} does not find {self.device.name}:\n{banner}")

    def speeds(self, weights: Path, work: Work) -> dict[str, float]:
        """Medians of `lamella-cli bench`'s figures, and of llama.cpp's `peer_prefill` and `peer_decode`."""
        # A GPU is steady, and loading a large model for each round would take longer than the rounds.
        turns, rounds = (1, self.repeats) if self.device.is_gpu else (self.repeats, 1)
        samples: defaultdict[str, list[float]] = defaultdict(list)
        for _ in range(turns):
            figures = self.ours("bench", weights, *work.options(), "--limits", f"--repeat={rounds}")
            for share, reached, peak in [
                ("bandwidth_share", "decode_bytes_per_s", "peak_bytes_per_s"),
                ("flops_share", "prefill_flops", "peak_flops"),
            ]:
                if figures[reached] and figures[peak]:
                    figures[share] = figures[reached] / figures[peak]
            for key, value in figures.items():
                if isinstance(value, int | float):
                    samples[key].append(value)
            counts = ["-p", work.prompt_tokens, "-n", work.gen_tokens, "-d", work.depth, "-r", rounds]
            for run in self.theirs(weights, *counts, "-fa", "0,1"):
                samples[f"peer_{'prefill' if run['n_prompt'] else 'decode'} {run['flash_attn']}"] += run[
                    "samples_ts"
                ]
        medians: dict[str, float] = {}
        for key, values in samples.items():
            # The better of flash attention off and on.
            name = key.partition(" ")[0]
            medians[name] = max(medians.get(name, 0), statistics.median(values))
        return medians

    def opening_milliseconds(self, weights: Path, tokens: int) -> float:
        """For the last of so many tokens, with every tap."""
        options = Work(1, 0, tokens - 1).options()
        return float(self.ours("bench", weights, *options, f"--repeat={self.repeats}")["inspect_ms"])

    def divergences(self, weights: Path, vocab: int, tokens: int) -> dict[str, tuple[float, float]]:
        """For prefill and for decode, the mean KL from float32 over random ids: ours, then theirs."""
        ids = random.Random(0).choices(range(vocab), k=tokens)
        libraries = self.llama_bench.parents[1] / "lib"
        if not (libraries / "libllama.so.0").exists():
            libraries = llama_source.vulkan_programs().parent / "lib"
        prefill_at_once = llama_cpp_logits.PROCESSOR_AT_ONCE if self.device.is_processor else tokens
        with tempfile.TemporaryDirectory() as scratch:
            files = [Path(scratch) / "prefill", Path(scratch) / "decode"]
            for file, at_once in zip(files, [prefill_at_once, 1], strict=True):
                llama_cpp_logits.write_logits(
                    libraries, weights, ids, file, at_once, self.device.vulkan_index
                )
            program = self.cli.with_name("lamella-mean-kl")
            means = run_json(program, weights, self.device.id, ",".join(map(str, ids)), *files)
        return {"prefill": (means[0], means[2]), "decode": (means[1], means[3])}

    def launches(self, weights: Path) -> tuple[float, float]:
        """Median seconds for a process to load the file, read a short prompt and end: ours, then theirs."""
        ids = ",".join(map(str, range(1, LAUNCH_TOKENS + 1)))
        ours, theirs = [], []
        for _ in range(2 * self.repeats + 1):
            start = time.perf_counter()
            self.ours("generate", weights, "--ids", ids, "--max-tokens", 1)
            middle = time.perf_counter()
            self.theirs(weights, "-p", LAUNCH_TOKENS, "-n", 0, "-r", 1, "--no-warmup")
            ours.append(middle - start)
            theirs.append(time.perf_counter() - middle)
        return statistics.median(ours), statistics.median(theirs)
