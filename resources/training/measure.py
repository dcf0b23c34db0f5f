"""What the sample model can do: accuracy on held-out tasks, and its best induction head."""

import random
from collections import defaultdict
from collections.abc import Callable

import torch
from tokenizers import Tokenizer
from transformers import PreTrainedModel

import corpus


def accuracy(
    logits_of: Callable[[list[int]], torch.Tensor], tokenizer: Tokenizer, chats: int
) -> dict[str, float]:
    """The share of answers that greedy decoding gets exactly right, by kind of task and by turn."""
    rng = random.Random("held out")
    results: dict[str, list[bool]] = defaultdict(list)
    for _ in range(chats):
        row = corpus.chat_row(tokenizer, rng, held_out=True)
        predicted = logits_of(row.ids[: corpus.CONTEXT]).argmax(-1).tolist()
        for turn, (kind, answer) in enumerate(row.answers, 1):
            right = predicted[answer.start - 1 : answer.stop - 1] == row.ids[answer]
            results[kind].append(right)
            if kind != "other":
                results["all tasks"].append(right)
                results[f"turn {turn}" if turn < 7 else "turn 7+"].append(right)
    return {name: sum(rights) / len(rights) for name, rights in sorted(results.items())}


def best_induction_head(model: PreTrainedModel) -> tuple[int, int, float]:
    """Layer, head and score: on BOS + 50 random tokens said twice, the second half's mean A[t, t-49]."""
    said = random.Random("induction").sample(range(len(corpus.SPECIAL_TOKENS), corpus.VOCABULARY), 50)
    ids = torch.tensor([[corpus.BEGIN_ID, *said, *said]])
    patterns = torch.cat(model(ids, output_attentions=True).attentions)
    scores = patterns.diagonal(-49, -2, -1)[..., -50:].mean(-1)
    layer, head = divmod(int(scores.argmax()), scores.shape[1])
    return layer, head, float(scores.max())
