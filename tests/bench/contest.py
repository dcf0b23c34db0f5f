"""Lamella and llama.cpp on one file and one device, in turns, so that both meet the same conditions."""

import statistics
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from subjects import run_json

LAUNCH_TOKENS = 16


@dataclass(frozen=True)
class Device:
    id: str
    name: str
    kind: str

    @property
    def is_processor(self) -> bool:
        return self.kind == "processor"


@dataclass(frozen=True)
class Work:
    prompt_tokens: int
    gen_tokens: int
    depth: int


@dataclass(frozen=True)
class Contest:
    cli: Path
    llama_bench: Path
    device: Device
    threads: int | None
    rounds: int

    def ours(self, command: str, weights: Path, *options: object) -> Any:
        threads = ["--threads", self.threads] if self.threads else []
        return run_json(self.cli, command, weights, "--device", self.device.id, *threads, *options, "--json")

    def theirs(self, weights: Path, *options: object) -> list[Any]:
        settings: list[object] = ["-m", weights, "-r", 1, "-o", "json", *options]
        settings += ["-t", self.threads] if self.threads else []
        if self.device.is_processor:
            return list(run_json(self.llama_bench, *settings, "-ngl", 0))
        visible = {"GGML_VK_VISIBLE_DEVICES": self.device.id.removeprefix("vulkan:")}
        results: list[Any] = run_json(self.llama_bench, *settings, "-ngl", 999, environment=visible)
        if self.device.name not in results[0]["gpu_info"]:
            raise SystemExit(
                f"llama.cpp ran on {results[0]['gpu_info'] or 'the CPU'}, not on {self.device.name}."
            )
        return results

    def speeds(self, weights: Path, work: Work) -> dict[str, float]:
        """Medians of `lamella-cli bench`'s figures, and of llama.cpp's `peer_prefill` and `peer_decode`."""
        samples: defaultdict[str, list[float]] = defaultdict(list)
        counts = [f"--{name.replace('_', '-')}={value}" for name, value in vars(work).items()]
        limits = ["--limits"] if self.device.is_processor else []
        for _ in range(self.rounds):
            figures = self.ours("bench", weights, *counts, *limits, "--repeat=1")
            if limits:
                figures["bandwidth_share"] = figures["decode_bytes_per_s"] / figures["peak_bytes_per_s"]
                figures["flops_share"] = figures["prefill_flops"] / figures["peak_flops"]
            for run in self.theirs(
                weights, "-p", work.prompt_tokens, "-n", work.gen_tokens, "-d", work.depth, "-fa", "0,1"
            ):
                figures[f"peer_{'prefill' if run['n_prompt'] else 'decode'} {run['flash_attn']}"] = run[
                    "avg_ts"
                ]
            for key, value in figures.items():
                if isinstance(value, int | float):
                    samples[key].append(value)
        medians = {key: statistics.median(values) for key, values in samples.items()}
        for phase in ["peer_prefill", "peer_decode"]:
            # The better of flash attention off and on.
            medians[phase] = max(value for key, value in medians.items() if key.startswith(phase))
        return medians

    def launches(self, weights: Path) -> tuple[float, float]:
        """Median seconds for a process to load the file, read a short prompt and end: ours, then theirs."""
        ids = ",".join(map(str, range(1, LAUNCH_TOKENS + 1)))
        ours, theirs = [], []
        for _ in range(2 * self.rounds + 1):
            start = time.perf_counter()
            self.ours("generate", weights, "--ids", ids, "--max-tokens", 1)
            middle = time.perf_counter()
            self.theirs(weights, "-p", LAUNCH_TOKENS, "-n", 0, "--no-warmup")
            ours.append(middle - start)
            theirs.append(time.perf_counter() - middle)
        return statistics.median(ours), statistics.median(theirs)
