"""SmolLM2-135M-Instruct against transformers in float32."""

import pytest
from transformers import AutoTokenizer

import tracer
from comparison import Comparison

STORY = (
    "The red key opens the garden. The blue key opens the cellar. The green key opens the library. "
    "What does the blue key open?"
)
PROSE = """\
Once the ferry had left, the island had nine people on it, and one of them was asleep. The keeper of the \
weather station walked up the hill at 6:40, as she did every morning, and wrote down what the \
instruments said: 11.5 degrees, wind from the north-west, pressure 1,008 and falling. "Rain by noon," \
she told the dog.

Her brother ran the café by the harbour. He kept his accounts in a small program of his own:

def total(orders):
    return sum(order.price * order.count for order in orders)

It had been wrong only once, when a visitor from Zürich paid in francs. That visitor had come to count \
seals, and stayed for three winters. She showed the children how to tell a grey seal from a common one \
by the shape of its nose, and why the tide comes about fifty minutes later each day: the Moon has moved \
on while the Earth was turning.

In the evening the three of them made a list of what the next boat should bring:
1. Flour, two sacks
2. A new belt for the generator
3. Batteries, tea and lamp oil

Nobody mentioned the letter that lay on the table between the cups. It had come from the mainland in a \
brown envelope, and they all knew that it said the station would close in the spring. The keeper looked \
out of the window, where the rain had at last begun, five hours late, and wondered who would write that \
down next year, and whether anyone would read it."""


@pytest.fixture(scope="module")
def both(cli, device, smollm2):
    return Comparison(cli, device, smollm2)


@pytest.fixture(scope="module")
def tokenizer(smollm2):
    return AutoTokenizer.from_pretrained(smollm2)


@pytest.fixture(scope="module")
def prose(tokenizer):
    ids = tokenizer.encode(PROSE)
    assert len(ids) >= 300
    return ids[:300]


@pytest.fixture(scope="module")
def story(smollm2, tokenizer):
    """Up to position 63, the last word before the wrong one."""
    return tracer.chat_ids(smollm2, [{"role": "user", "content": STORY}]) + tokenizer.encode(
        "The blue key opens the"
    )


@pytest.mark.parametrize(("length", "position"), [(1, 0), (2, 1), (33, 0), (33, 16), (129, 128), (300, 299)])
def test_exact_trace(both, prose, length, position):
    both.check_exact_trace(prose[:length], position)


def test_the_same_64_greedy_tokens_after_one(both, tokenizer):
    (word,) = tokenizer.encode("When")
    assert len(both.check_exact_greedy([word], 64)) == 64


@pytest.mark.parametrize("length", [40, 300])
def test_the_same_64_greedy_tokens(both, prose, length):
    assert len(both.check_exact_greedy(prose[:length], 64)) == 64


@pytest.mark.parametrize("length", [2, 300])
def test_default_kl(both, llama_cpp, prose, length):
    both.check_default_kl(prose[:length], llama_cpp=llama_cpp)


def test_default_kl_of_a_chat(both, llama_cpp, story):
    both.check_default_kl(story, llama_cpp=llama_cpp)


def test_the_story_gets_the_wrong_answer(cli, device, smollm2):
    reply = cli(
        "generate", smollm2, "--device", device, "--chat", STORY, "--max-tokens", 20, "--temperature", 0
    )
    assert (reply["text"], reply["stop_reason"]) == ("The blue key opens the library.", "eos")


def chances(trace, tokenizer):
    probabilities = trace["logits"].softmax(-1)
    return [f"{probabilities[tokenizer.encode(word)[0]]:.0%}" for word in (" library", " cell")]


def test_the_story_s_figures(both, story, tokenizer):
    assert len(story) == 64
    trace = both.trace(story)
    assert chances(trace, tokenizer) == ["40%", "21%"]
    library = story.index(tokenizer.encode(" library")[0])
    assert f"{trace['blocks.23.attn.hook_pattern'][8, library]:.2f}" == "0.80"


def test_switching_the_head_off_corrects_the_story(both, story, tokenizer):
    assert chances(both.trace(story, "--ablate", "23.8"), tokenizer) == ["7%", "38%"]
    with tracer.ablated(both.model, [(23, 8)]):
        both.check_exact_trace(story, 63, "--ablate", "23.8")


def test_planned_bytes_are_allocated(both, prose):
    memory = both.generate(prose[:70], 2)["memory"]
    assert memory["planned_bytes"] == memory["allocated_bytes"] > 0
