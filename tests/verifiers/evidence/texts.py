"""Evidence in every layout, mixed and damaged at random."""

import json

from sayso.gate.port import Evidence
from sayso_verifiers.evidence.library import Library
from sayso_verifiers.evidence.picking import Picked
from sayso_verifiers.evidence.writing import write_premise

WORDS = ["order", "Zoë", "東京", "NAME", "dueDate", "unit_price", "it's", "a/b~c", "e.g.", "Done."]
NUMBERS = ["0", "-3", "4.50", "1,250", "1e999", "0x1F", "007", "2031-04-03", "17:30", "A-1043", "9" * 30]
MARKS = ["#", "|", ",", ":", "- ", "----", '"', "'", "[", "]", "{", "}", "\t", "  ", "\n", "\r\n", "\x00"]


def library(text, kind="document", **call):
    return Library((Evidence("1", kind, text, **call),)).read()


def whole(text, kind="document", **call):
    """The premise that has all of a text."""
    picked = Picked(library(text, kind, **call), 10**9)
    assert picked.take_whole([0])
    return write_premise(picked, None).removeprefix("Passage 1: ")


def phrase(chance, most=4, marks=()):
    """Some of its words are its own, so that no other place can stand in for a lost one."""
    pool = [*WORDS, *NUMBERS, *marks, *(f"w{chance.randrange(10**6)}" for _ in range(12))]
    return " ".join(chance.choices(pool, k=chance.randint(1, most)))


def data(chance, depth=0):
    kind = chance.randrange(2 if depth == 0 else 0, 6 if depth < 3 else 2)
    if kind == 0:
        return chance.choice([chance.randrange(10**6), chance.random(), True, False, "", [], {}])
    if kind == 1:
        return phrase(chance, chance.choice([1, 3, 60]), ["#", "|", ",", "[", "}"])
    if kind == 2:
        return [data(chance, depth + 1) for _ in range(chance.randrange(4))]
    if kind == 3:
        return [chance.choice([chance.randrange(999)] * 9 + [phrase(chance)]) for _ in range(55)]
    return {phrase(chance, 2): data(chance, depth + 1) for _ in range(chance.randrange(5))}


def table(chance):
    between, width = chance.choice([",", "\t", " | ", "   "]), chance.randint(2, 4)
    rows = [chance.sample(["NAME", "CITY", "COST", "STATE"], width), ["---"] * width][: chance.randint(1, 2)]
    rows += [[phrase(chance, 2) for _ in range(width + (chance.random() < 0.1))] for _ in range(4)]
    return "\n".join(map(between.join, rows))


def text(chance):
    layouts = [
        lambda: json.dumps(data(chance), ensure_ascii=False, indent=chance.choice([None, 1])),
        lambda: repr(data(chance)),
        lambda: table(chance),
        lambda: "\n".join(" " * chance.randrange(5) + phrase(chance) for _ in range(6)),
        lambda: phrase(chance, 150),
        lambda: phrase(chance, 40, MARKS),
    ]
    written = "\n".join(layout() for layout in chance.choices(layouts, k=chance.choice([1, 1, 3])))
    at = chance.randrange(len(written) + 1)
    return written[:at] + chance.choice(MARKS) + written[at:] if chance.random() < 0.3 else written
