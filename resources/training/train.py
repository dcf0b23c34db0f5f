"""Trains the sample model from a seed and writes its Hugging Face folder."""

import argparse
import json
import os
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import torch
from tokenizers import Tokenizer
from transformers import GenerationConfig, LlamaConfig, LlamaForCausalLM

import corpus
import measure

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


class Muon:
    """Momentum with each matrix's update made orthogonal, which suits short runs on small models."""

    def __init__(self, matrices: list[torch.Tensor], rate: torch.Tensor) -> None:
        by_shape = defaultdict(list)
        for matrix in matrices:
            by_shape[matrix.shape].append(matrix)
        self.groups = [(group, torch.zeros_like(torch.stack(group))) for group in by_shape.values()]
        self.rate = rate

    @torch.no_grad()
    def step(self) -> None:
        for group, momentum in self.groups:
            gradient = torch.stack([matrix.grad for matrix in group if matrix.grad is not None])
            update = gradient.lerp(momentum.lerp_(gradient, 0.05), 0.95)
            update /= update.norm(dim=(1, 2), keepdim=True) + 1e-12
            for _ in range(5):  # Newton-Schulz steps
                gram = update @ update.mT
                update = 3.4445 * update + (2.0315 * gram @ gram - 4.775 * gram) @ update
            update = update * 0.2 * max(update.shape[1:]) ** 0.5 + 0.1 * torch.stack(group)
            for matrix, change in zip(group, update * self.rate, strict=True):
                matrix.sub_(change)


def recorded(step: Callable[[], None]) -> Callable[[], None]:
    """The step as a CUDA graph: launching kernels one by one takes longer than running them."""
    stream = torch.cuda.Stream()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        for _ in range(3):
            step()
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph, stream=stream):
        step()
    return graph.replay


def train(model: LlamaForCausalLM, batches: corpus.Batches, peak_rate: float, workers: int) -> None:
    device, body = model.device, model.model
    on_gpu = device.type == "cuda"
    rate, loss = torch.zeros((), device=device), torch.zeros((), device=device)
    muon = Muon([weight for weight in body.layers.parameters() if weight.ndim == 2], rate)
    others = [body.embed_tokens.weight, *(weight for weight in body.parameters() if weight.ndim == 1)]
    adam = torch.optim.AdamW(others, rate, betas=(0.9, 0.98), weight_decay=0.01, capturable=on_gpu)
    ids, weights = (tensor.to(device) for tensor in batches[0])
    rotation = body.rotary_emb(loss, torch.arange(corpus.CONTEXT, device=device)[None])

    def step() -> None:
        model.zero_grad()
        # Layer by layer, because building the model's own mask would wait for the GPU.
        with torch.autocast("cuda", torch.bfloat16, enabled=on_gpu, cache_enabled=False):
            hidden = body.embed_tokens(ids[:, :-1])
            for layer in body.layers:
                hidden = layer(hidden, position_embeddings=rotation)
            logits = model.lm_head(body.norm(hidden))
        losses = torch.nn.functional.cross_entropy(
            logits.flatten(0, 1).float(), ids[:, 1:].flatten(), reduction="none"
        )
        mean = (losses * weights[:, 1:].flatten()).sum() / weights.sum()
        mean.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        muon.step()
        adam.step()
        loss.copy_(mean.detach())

    loader = iter(torch.utils.data.DataLoader(batches, batch_size=None, num_workers=workers))
    run = recorded(step) if on_gpu else step
    start = time.monotonic()
    for index, (new_ids, new_weights) in enumerate(loader):
        ids.copy_(new_ids)
        weights.copy_(new_weights)
        rate.fill_(peak_rate * min((index + 1) / 100, 1, (1 - index / len(batches)) / 0.6))
        run()
        if index % 500 == 0:
            print(f"step {index}: loss {float(loss):.4f}, {time.monotonic() - start:.0f} s", flush=True)


def save(model: LlamaForCausalLM, tokenizer: Tokenizer, folder: Path) -> None:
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
    for name, contents in {"tokenizer_config.json": settings, "lamella.json": LABEL}.items():
        (folder / name).write_text(json.dumps(contents, indent=2) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path(__file__).resolve().parents[1] / "sample")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--steps", type=int, default=6000)
    parser.add_argument("--rows", type=int, default=24, help="sequences in a step")
    parser.add_argument("--rate", type=float, default=3e-3)
    parser.add_argument("--hidden", type=int, default=192)
    parser.add_argument("--heads", type=int, default=6)
    parser.add_argument("--ffn", type=int, default=320)
    parser.add_argument("--workers", type=int, default=(os.cpu_count() or 1) // 2, help="that make the data")
    parser.add_argument("--test-chats", type=int, default=500)
    options = parser.parse_args()

    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    torch.manual_seed(options.seed)
    torch.set_float32_matmul_precision("high")
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    tokenizer = corpus.train_tokenizer(options.seed)
    config = LlamaConfig(
        vocab_size=corpus.VOCABULARY,
        hidden_size=options.hidden,
        intermediate_size=options.ffn,
        num_hidden_layers=4,
        num_attention_heads=options.heads,
        num_key_value_heads=2,
        max_position_embeddings=corpus.CONTEXT,
        rms_norm_eps=1e-5,
        rope_parameters={"rope_type": "default", "rope_theta": 100_000.0},
        initializer_range=0.04,
        tie_word_embeddings=True,
        bos_token_id=corpus.BEGIN_ID,
        eos_token_id=corpus.TURN_END_ID,
    )
    model = LlamaForCausalLM(config).to(device)
    train(
        model,
        corpus.Batches(tokenizer, options.seed, options.steps, options.rows),
        options.rate,
        options.workers,
    )
    save(model, tokenizer, options.out)

    torch.set_float32_matmul_precision("highest")
    saved = LlamaForCausalLM.from_pretrained(options.out, dtype=torch.float32, attn_implementation="eager")
    saved.to(device)
    torch.set_grad_enabled(False)
    shares = measure.accuracy(
        lambda ids: saved(torch.tensor([ids], device=device)).logits[0], tokenizer, options.test_chats
    )
    for name, share in shares.items():
        print(f"{name}: {share:.1%}")
    print("best induction head: layer {}, head {}, score {:.2f}".format(*measure.best_induction_head(saved)))


if __name__ == "__main__":
    main()
