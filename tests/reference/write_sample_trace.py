"""Writes the sample model's trace from transformers, which the offline tests compare with."""

import json
from pathlib import Path

from safetensors.torch import save_file

import tracer

ROOT = Path(__file__).resolve().parents[2]
SAMPLE = ROOT / "resources/sample"
TRACE = ROOT / "tests/data/sample-trace.safetensors"
MESSAGES = [
    {"role": "user", "content": "Sort: pear, apple, mango, cherry, fig"},
    {"role": "assistant", "content": "Here: apple, cherry, fig, mango, pear."},
    {
        "role": "user",
        "content": "The red key opens the garden. The blue key opens the cellar. "
        "The green key opens the library. What does the blue key open?",
    },
]


def main() -> None:
    model = tracer.load(SAMPLE)
    ids = tracer.chat_ids(SAMPLE, MESSAGES)
    reply = tracer.greedy(model, ids, 64)
    assert len(ids) >= 70 and reply[-1] == model.config.eos_token_id
    metadata = {
        "ids": ",".join(map(str, ids)),
        "greedy": ",".join(map(str, reply)),
        "messages": json.dumps(MESSAGES),
    }
    save_file(tracer.trace(model, ids, len(ids) - 1), TRACE, metadata)
    print(f"{TRACE}: {len(ids)} tokens of prompt, {len(reply)} of reply")


if __name__ == "__main__":
    main()
