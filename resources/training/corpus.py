"""The sample model's tokenizer, and its tasks as rows of tokens."""

import random
from dataclasses import dataclass

import numpy as np
import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

import tasks

BEGIN, TURN_START, TURN_END = SPECIAL_TOKENS = ["<|begin|>", "<|im_start|>", "<|im_end|>"]
BEGIN_ID, TURN_START_ID, TURN_END_ID = range(3)
VOCABULARY = 1024
CONTEXT = 512
STEP_TOKENS = 4096
CHAT_TEMPLATE = (
    "{{ bos_token }}{% for message in messages %}"
    "{{ '<|im_start|>' + message['role'] + '\\n' + message['content'] + '<|im_end|>\\n' }}"
    "{% endfor %}{% if add_generation_prompt %}{{ '<|im_start|>assistant\\n' }}{% endif %}"
)
# Questions count a little, so that a click in a prompt also shows a sensible prediction.
QUESTION_WEIGHT = 0.05


def train_tokenizer(seed: int) -> Tokenizer:
    rng = random.Random(seed)
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=VOCABULARY,
        special_tokens=SPECIAL_TOKENS,
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    drawn = [tasks.draw(rng, held_out=False) for _ in range(10_000)]
    tokenizer.train_from_iterator(
        [f"user\n{task.question}\nassistant\n{task.answer}" for task in drawn], trainer
    )
    tokenizer.post_processor = processors.TemplateProcessing(
        single=f"{BEGIN} $A", pair=f"{BEGIN} $A {BEGIN} $B", special_tokens=[(BEGIN, BEGIN_ID)]
    )
    return tokenizer


@dataclass
class Row:
    ids: list[int]
    weights: list[float]
    answers: list[tuple[str, slice]]
    """Each whole answer's kind of task and positions, its end token included."""

    def add(self, ids: list[int], weight: float) -> slice:
        self.ids += ids
        self.weights += [weight] * len(ids)
        return slice(len(self.ids) - len(ids), len(self.ids))


def chat_row(tokenizer: Tokenizer, rng: random.Random, *, held_out: bool, length: int = CONTEXT) -> Row:
    """One chat that fills `length` tokens, as CHAT_TEMPLATE renders it."""

    def encode(text: str) -> list[int]:
        return list(tokenizer.encode(text, add_special_tokens=False).ids)

    row = Row([BEGIN_ID], [0], [])
    if rng.random() < 0.05:
        row.add(encode(f"{TURN_START}system\n{tasks.other(rng).question}{TURN_END}\n"), 0)
    line_break, assistant = encode("\n"), encode(f"{TURN_END}\n{TURN_START}assistant\n")
    while len(row.ids) <= length:
        task = tasks.draw(rng, held_out=held_out)
        row.add([TURN_START_ID, *encode("user\n" + task.question), *assistant], QUESTION_WEIGHT)
        answer = row.add([*encode(task.answer), TURN_END_ID], 1)
        if answer.stop <= length:
            row.answers.append((task.kind, answer))
        row.add(line_break, QUESTION_WEIGHT)
    return row


def echo_row(rng: random.Random, length: int) -> Row:
    """Random tokens said twice. Lengths and gaps vary, so only matching on content predicts them."""
    row = Row([BEGIN_ID], [0], [])
    words = range(len(SPECIAL_TOKENS), VOCABULARY)
    while len(row.ids) <= length:
        said = rng.choices(words, k=rng.randint(6, 60))
        row.add(said + rng.choices(words, k=rng.choice([0, rng.randrange(20)])) + said[:1], 0)
        row.add(said[1:], 0.5)
    return row


def batch(tokenizer: Tokenizer, rng: random.Random, length: int) -> tuple[torch.Tensor, torch.Tensor]:
    """Ids and loss weights, one longer than `length` because each position predicts the next."""
    rows = [
        echo_row(rng, length) if index % 8 == 0 else chat_row(tokenizer, rng, held_out=False, length=length)
        for index in range(STEP_TOKENS // length)
    ]
    ids = np.array([row.ids[: length + 1] for row in rows])
    weights = np.array([row.weights[: length + 1] for row in rows], dtype=np.float32)
    return torch.from_numpy(ids), torch.from_numpy(weights)
