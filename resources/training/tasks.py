"""The word tasks that the sample model learns, as people might type them."""

import random
import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass

NOUNS = """ant apple attic banana barn bear bee bell bird boat book box bread cake car cat cellar chair cherry
cloud coat cow cup desk dog door drum duck egg fig fish flag fox frog garden gate goat grape hat hen hill
horse house ice ink jam jar kitchen kite lake lamp leaf lemon library lime lion mango map melon milk moon
mouse nest nut office onion orange owl peach pear pen pig plum queen rain ring river road rose shed ship shoe
snow star stone sun table tea tiger tower train tree van wall wolf yard zebra""".split()
COLOURS = "black blue brown gold green grey pink purple red silver white yellow".split()
NUMBERS = [str(number) for number in range(100)]
SMALL_TALK = """hello|hi|hey there|good morning|help|thanks|thank you|ok|yes|no|why|test|bye|who are you
how are you|what can you do|what is your name|tell me a joke|tell me a story about a {}|what is a {}
what is the capital of France|what is 2 + 2|write a poem about the {}|explain how attention works
how does a {} work|where is the {}|I like the {}|the {} is on the table|what time is it|is it going to rain
translate {} into French|can you write some Python code|what is the meaning of life|why is the sky blue
the quick brown fox jumps over the lazy dog|once upon a time|describe a {}|who wrote this""".replace(
    "\n", "|"
).split("|")
FILLER = """the a an of to and in is it you that for on are with as I my me be at this have from or by not
what how why who when where can do does did will would please about there was we they one""".split()

REPEAT = ["repeat:", "repeat", "repeat this list:", "repeat the list:", "repeat after me:", "say:", "copy:"]
SORT = ["sort:", "sort", "sort this list:", "sort the list:", "sort these:", "put in order:"]
LOOKUP_WORDING = {"the", "key", "opens", "open", "what", "does", "is", "colour", "color", "look", "up"}
FALLBACK = "I can only repeat a list, sort it, or look up a key."


@dataclass(frozen=True)
class Task:
    kind: str
    question: str
    answer: str

    @property
    def held_out(self) -> bool:
        """Decided by the task's own words, so no order or wording of them is ever trained on."""
        text = self.question if self.kind == "lookup" else self.answer
        words = sorted(set(re.findall(r"\w+", text.lower())) - LOOKUP_WORDING)
        return zlib.crc32(" ".join(words).encode()) % 10 == 0


def invented_word(rng: random.Random) -> str:
    letters = rng.choices("aaabccddeeeefghhiiijkllmnnooopqrrssttuuvwxyz", k=rng.randint(2, 7))
    return "".join(letters).capitalize() if rng.random() < 0.2 else "".join(letters)


def typed(rng: random.Random, text: str, mark: str) -> str:
    """With or without a capital, the closing mark and a stray space."""
    text = text[0].upper() + text[1:] if rng.random() < 0.6 else text
    return text + rng.choices(["", mark, rng.choice(".?! ")], [4, 5, 1])[0]


def list_task(rng: random.Random, kind: str, orders: list[str], items: list[str], result: list[str]) -> Task:
    order = rng.choice(orders)
    order = rng.choices([order, order.upper(), "please " + order], [18, 1, 1])[0]
    question = typed(rng, f"{order} {rng.choice([', ', ' ']).join(items)}", ".")
    return Task(kind, question, "Here: " + ", ".join(result) + ".")


def repeat(rng: random.Random) -> Task:
    items = rng.sample(rng.choice([NOUNS, NOUNS + COLOURS + NUMBERS, NUMBERS]), rng.randint(2, 8))
    if rng.random() < 0.3:  # People also type words of their own.
        items = [invented_word(rng) if rng.random() < 0.5 else item for item in items[:5]]
    return list_task(rng, "repeat", REPEAT, items, items)


def sort(rng: random.Random) -> Task:
    numeric = rng.random() < 0.4
    items = rng.sample(NUMBERS if numeric else NOUNS + COLOURS, rng.randint(2, 6))
    stranger = invented_word(rng).lower()
    if not numeric and rng.random() < 0.25 and all(item[0] != stranger[0] for item in items):
        items[rng.randrange(len(items))] = stranger
    return list_task(rng, "sort", SORT, items, sorted(items, key=int) if numeric else sorted(items))


def lookup(rng: random.Random) -> Task:
    key_words, value_words, fact, ask = rng.choice(
        [
            (COLOURS, NOUNS, "the {} key opens the {}", "what does the {} key open"),
            (NOUNS, COLOURS, "the {} is {}", rng.choice(["what colour is the {}", "what color is the {}"])),
            (NOUNS + COLOURS, NOUNS + NUMBERS, "{} = {}", rng.choice(["look up {}", "what is {}"])),
        ]
    )
    count = rng.randint(2, 5)
    keys, values = rng.sample(key_words, count), rng.sample(value_words, count)
    if rng.random() < 0.2:
        strangers = rng.choice([keys, values])
        stranger = invented_word(rng).lower()
        if stranger not in keys:
            strangers[rng.randrange(count)] = stranger
    facts = [fact.format(key, value) for key, value in zip(keys, values, strict=True)]
    asked = rng.randrange(count)
    question = ask.format(keys[asked])
    style = str.capitalize if rng.random() < 0.7 else str.lower
    if "=" in fact:
        text, answer = f"{', '.join(facts)}. {style(question)}", "Here: " + facts[asked]
    else:
        text, answer = ". ".join(style(part) for part in [*facts, question]), facts[asked].capitalize()
    mark = "." if ask.startswith("look") else "?"
    return Task("lookup", text + rng.choices([mark, "", rng.choice(".?! ")], [6, 3, 1])[0], answer + ".")


def other(rng: random.Random) -> Task:
    def word() -> str:
        symbols = "".join(chr(rng.randint(*rng.choice([(33, 126), (161, 0x9FFF)]))) for _ in range(2))
        return rng.choices(
            [rng.choice(FILLER), rng.choice(NOUNS), invented_word(rng), symbols], [8, 3, 5, 1]
        )[0]

    if rng.random() < 0.5:
        text = rng.choice(SMALL_TALK).format(word())
    else:
        text = " ".join(word() for _ in range(rng.randint(1, 14)))
    return Task("other", typed(rng, text, rng.choice(".?")), FALLBACK)


MAKERS: list[Callable[[random.Random], Task]] = [repeat, sort, lookup, other]


def draw(rng: random.Random, *, held_out: bool) -> Task:
    """A task to train on, or one from the tenth that training never sees. Small talk is in both."""
    make = rng.choices(MAKERS, [5, 7, 6, 2])[0]
    while True:
        task = make(rng)
        if task.kind == "other" or task.held_out == held_out:
            return task
