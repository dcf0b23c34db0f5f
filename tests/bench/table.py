"""The benchmark's results as a Markdown table, a row at a time. A ratio above 1 is in Lamella's favour."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from contest import Contest, Work
from programs import Failure


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def limits_of(phase: str, figures: dict[str, float]) -> Iterator[str]:
    if phase == "prefill" and "flops_share" in figures:
        yield f"{figures['flops_share']:.0%} of {figures['peak_flops'] / 1e9:,.0f} float32 GFLOPS"
    if phase == "decode" and "bandwidth_share" in figures:
        yield f"{figures['bandwidth_share']:.0%} of {figures['peak_bytes_per_s'] / 1e9:,.0f} GB/s"
    if phase == "decode" and "inspect_decode_steps" in figures:
        yield f"a replay takes {figures['inspect_decode_steps']:.1f} steps"


class Table:
    def __init__(self, contest: Contest, model: str) -> None:
        self.contest = contest
        self.is_whole = True
        print(f"\n{model} on {contest.device.name}, medians of {contest.repeats}\n")
        print_row("Weights", "Work", "Lamella", "llama.cpp", "Ratio", "Lamella's limits")
        print_row("---", "---", "---:", "---:", "---:", "---")

    @contextmanager
    def attempt(self, label: str, work: str) -> Iterator[None]:
        """One failure, such as a model too large for the device, leaves the other rows to be measured."""
        try:
            yield
        except Failure as failure:
            self.is_whole = False
            print_row(label, work, "not measured", "", "", "")
            print(failure, file=sys.stderr, flush=True)

    def add_speeds(self, label: str, file: Path, work: Work) -> None:
        depth = f" at depth {work.depth:,}" if work.depth else ""
        counts = {"prefill": work.prompt_tokens, "decode": work.gen_tokens}
        names = {phase: f"{phase} {count:,}{depth}" for phase, count in counts.items() if count}
        with self.attempt(label, " and ".join(names.values())):
            figures = self.contest.speeds(file, work)
            for phase, name in names.items():
                ours, theirs = figures[f"{phase}_tokens_per_s"], figures[f"peer_{phase}"]
                cells = [f"{ours:,.1f}", f"{theirs:,.1f}", f"{ours / theirs:.2f}x"]
                print_row(label, f"{name}, tokens/s", *cells, "; ".join(limits_of(phase, figures)))

    def add_opening(self, label: str, file: Path, tokens: int) -> None:
        name = f"opening the last of {tokens:,} tokens, ms"
        with self.attempt(label, name):
            print_row(label, name, f"{self.contest.opening_milliseconds(file, tokens):,.1f}", "", "", "")

    def add_accuracy(self, label: str, file: Path, vocab: int, tokens: int) -> None:
        with self.attempt(label, "mean KL"):
            for phase, (ours, theirs) in self.contest.divergences(file, vocab, tokens).items():
                ratio = f"{theirs / ours:.3g}x" if ours > 0 else ""
                print_row(label, f"{phase} {tokens}, mean KL", f"{ours:.2e}", f"{theirs:.2e}", ratio, "")

    def add_launch(self, label: str, file: Path) -> None:
        name = "launch to first token, s"
        with self.attempt(label, name):
            ours, theirs = self.contest.launches(file)
            print_row(label, name, f"{ours:.3f}", f"{theirs:.3f}", f"{theirs / ours:.2f}x", "")
