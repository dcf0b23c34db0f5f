"""Seeded text and conversations in many scripts."""

import random

FRAGMENTS = [
    *["the", "Library", "don't", "I'LL", "x_y", "--", "...", "?!", "https://a.b/c?d=1", "{{ 1 }}"],
    *[" ", " ", " ", "  ", "\n", "\n\n", "\r\n", "\t", "\x1c", "\x85", "\xa0", "\u180e", "\u3000"],
    *["7", "2024", "3.14", "½", "٣٤", "Ⅷ"],
    *["naïve", "e\u0301", "d\u0307\u0323", "\u212b", "Việt", "Привет", "λόγος", "שלום", "مرحبا"],
    *["नमस्ते", "\u0958", "สวัสดี", "你好", "こんにちは", "한국어", "\u1112\u1161\u11ab", "가\u11a7"],
    *["😀", "👩\u200d🔬", "🇫🇷", "\U0001d400", "<|im_", "<"],
]
# Blocks that Unicode 14 and later agree on.
SCRIPTS = [(0x20, 0x7E), (0xA0, 0x4FF), (0x5D0, 0x6FF), (0x900, 0x97F), (0xE01, 0xE5B), (0x3041, 0x30FF)]
SCRIPTS += [(0x4E00, 0x9FFF), (0xAC00, 0xD7A3), (0x1F600, 0x1F64F)]


def mixed_text(rng, fragments, most):
    return "".join(rng.choices(fragments, k=rng.randint(1, most)))


def conversations(count):
    rng = random.Random(1)
    fragments = [*FRAGMENTS, "\x00", "<think>\nhm\n</think>\n\n"]
    for number in range(count):
        roles = ["system"] * (number % 2) + (["user", "assistant"] * 3)[: 1 + number // 2 % 6]
        yield [
            {"role": role, "content": mixed_text(rng, fragments, 12) if rng.random() < 0.85 else ""}
            for role in roles
        ]


def mixed_strings(count, extra=()):
    rng = random.Random(4)
    letters = [chr(rng.randint(*script)) for script in SCRIPTS for _ in range(300)]
    fragments = [*FRAGMENTS, "▁", "CamelCase", "a/b", " " * 17, *extra]
    return [
        "".join(rng.choice(letters if rng.random() < 0.3 else fragments) for _ in range(rng.randint(1, 12)))
        for _ in range(count)
    ]
