"""Trains the sample model from a seed, and writes its Hugging Face folder and an early checkpoint's."""

import argparse
import copy
import json
import random
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

import torch
from tokenizers import Tokenizer
from transformers import GenerationConfig, LlamaConfig, LlamaForCausalLM

import corpus
import measure

PEAK_RATE = 4e-3
SHORT_ROW = 128
LABEL = {
    "title": "Sample model",
    "description": "A real but tiny Llama, trained only on word games with about 200 words and numbers. "
    "It can repeat a list, sort it, or look up a key, and knows nothing else.",
    "prompts": [
        "The red key opens the garden. The blue key opens the cellar. The green key opens the library. "
        "What does the blue key open?",
        "Sort: pear, apple, mango, cherry, fig",
        "Repeat: owl, river, lamp, tiger, moon",
        "Sort: 42, 7, 19, 88, 3",
    ],
}
BASE_STEPS = 400
BASE_LABEL = LABEL | {
    "title": "Sample base",
    "description": f"The sample model after its first {BASE_STEPS} steps of training. It knows what an "
    "answer looks like, but gets only about half of them right, and loses its way in a long chat.",
}


class Muon:
    """Momentum with each matrix's update made orthogonal, which suits short runs on small models."""

    def __init__(self, matrices: list[torch.Tensor]) -> None:
        by_shape = defaultdict(list)
        for matrix in matrices:
            by_shape[matrix.shape].append(matrix)
        self.groups = [(group, torch.zeros_like(torch.stack(group))) for group in by_shape.values()]

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for group, momentum in self.groups:
            gradient = torch.stack([matrix.grad for matrix in group if matrix.grad is not None])
            update = gradient.lerp(momentum.lerp_(gradient, 0.05), 0.95)
            update = (update / (update.norm(dim=(1, 2), keepdim=True) + 1e-12)).bfloat16()
            for _ in range(5):  # Newton-Schulz steps
                gram = update @ update.mT
                update = 3.4445 * update + (2.0315 * gram @ gram - 4.775 * gram) @ update
            update = update.float() * 0.2 * max(update.shape[1:]) ** 0.5 + 0.1 * torch.stack(group)
            for matrix, change in zip(group, update * rate, strict=True):
                matrix.sub_(change)


def train(model: LlamaForCausalLM, tokenizer: Tokenizer, seed: int, steps: int) -> Iterator[int]:
    """Yields the number of steps taken, after each."""
    body = model.model
    muon = Muon([weight for weight in body.layers.parameters() if weight.ndim == 2])
    others = [body.embed_tokens.weight, *(weight for weight in body.parameters() if weight.ndim == 1)]
    adam = torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0.01)
    rng = random.Random(seed)
    start = time.monotonic()
    for step in range(steps):
        done = step / steps
        # Short rows teach the tasks at half the cost; full ones then teach finding them in a long chat.
        length = corpus.CONTEXT if done > 0.5 and step % 3 != 0 else SHORT_ROW
        ids, weights = corpus.batch(tokenizer, rng, length)
        with torch.autocast("cpu", torch.bfloat16):
            logits = model(ids[:, :-1], use_cache=False).logits
        losses = torch.nn.functional.cross_entropy(
            logits.flatten(0, 1).float(), ids[:, 1:].flatten(), reduction="none"
        )
        loss = (losses * weights[:, 1:].flatten()).sum() / weights.sum()
        model.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        rate = PEAK_RATE * min((step + 1) / 50, 1, (1 - done) / 0.6)
        muon.step(rate)
        adam.param_groups[0]["lr"] = rate
        adam.step()
        if step % 200 == 0:
            print(f"step {step}: loss {loss.item():.4f}, {time.monotonic() - start:.0f} s", flush=True)
        yield step + 1


def save(model: LlamaForCausalLM, tokenizer: Tokenizer, folder: Path, label: Mapping[str, object]) -> None:
    model = copy.deepcopy(model)  # Training goes on with the unrounded weights.
    model.generation_config = GenerationConfig(
        do_sample=False, bos_token_id=corpus.BEGIN_ID, eos_token_id=corpus.TURN_END_ID
    )
    model.bfloat16().save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    (folder / "chat_template.jinja").write_text(corpus.CHAT_TEMPLATE)
    settings = {
        "tokenizer_class": "PreTrainedTokenizerFast",
        "bos_token": corpus.BEGIN,
        "eos_token": corpus.TURN_END,
        "model_max_length": corpus.CONTEXT,
    }
    for name, contents in {"tokenizer_config.json": settings, "lamella.json": label}.items():
        (folder / name).write_text(json.dumps(contents, indent=2) + "\n")


def report(folder: Path, tokenizer: Tokenizer, chats: int) -> None:
    saved = LlamaForCausalLM.from_pretrained(folder, dtype=torch.float32, attn_implementation="eager")
    torch.set_grad_enabled(False)
    shares = measure.accuracy(lambda ids: saved(torch.tensor([ids])).logits[0], tokenizer, chats)
    for name, share in shares.items():
        print(f"{name}: {share:.1%}")
    print("best induction head: layer {}, head {}, score {:.2f}".format(*measure.best_induction_head(saved)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path(__file__).resolve().parents[1] / "sample")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--steps", type=int, default=3600)
    parser.add_argument("--test-chats", type=int, default=200)
    parser.add_argument("--base-only", action="store_true", help="stop once OUT-base is written")
    options = parser.parse_args()

    torch.manual_seed(options.seed)
    tokenizer = corpus.train_tokenizer(options.seed)
    config = LlamaConfig(
        vocab_size=corpus.VOCABULARY,
        hidden_size=192,
        intermediate_size=320,
        num_hidden_layers=4,
        num_attention_heads=6,
        num_key_value_heads=2,
        max_position_embeddings=corpus.CONTEXT,
        rms_norm_eps=1e-5,
        rope_parameters={"rope_type": "default", "rope_theta": 100_000.0},
        initializer_range=0.04,
        tie_word_embeddings=True,
        bos_token_id=corpus.BEGIN_ID,
        eos_token_id=corpus.TURN_END_ID,
    )
    model = LlamaForCausalLM(config)
    base = options.out.with_name(options.out.name + "-base")
    for taken in train(model, tokenizer, options.seed, options.steps):
        if taken == BASE_STEPS:
            save(model, tokenizer, base, BASE_LABEL)
            if options.base_only:
                break
    else:
        save(model, tokenizer, options.out, LABEL)
    report(base if options.base_only else options.out, tokenizer, options.test_chats)


if __name__ == "__main__":
    main()
