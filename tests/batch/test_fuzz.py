"""Damaged input gives a result or a message, and never a crash. Set FUZZ_ROUNDS for a longer search."""

import copy
import json
import os
import random
from pathlib import Path

import pytest

from sayso.batch.answers import AnswerJob, AnswerSummary
from sayso.batch.fields import FieldJob, FieldSummary
from sayso.batch.run import Batch
from sayso.claims import derive
from tests.batch.commands import VERIFIER, row
from tests.batch.test_inputs import SAVED

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 20))
TESTS = Path(__file__).parents[1]
FIXTURES = sorted((TESTS / "formats/fixtures").glob("*.json"))
FIELD_FILES = sorted(path for path in (TESTS.parent / "examples/fields").iterdir() if path.suffix != ".txt")
ODD_VALUES = [
    None,
    True,
    -1,
    10**30,
    1.5,
    float("nan"),
    "",
    "\ud800",
    "[",
    "{}",
    "9" * 5000,
    [],
    [[]],
    [None],
    {},
]
ODD_BYTES = [b"", b'"', b"\\", b"\n", b"\r", b",", b";", b"[", b"]", b"{", b"}", b"\0", b"\xff", b"1e999"]
MARKDOWN = [
    *" \n\t\r\0*_`[]()<>|#-.,:;\"'\\!?$&~“—。\u2028\x85",
    *[
        "\n\n",
        "\n- ",
        "\n1. ",
        "\n> ",
        "\n# ",
        "\n```",
        "\n|-|-|\n",
        "\n    ",
        "**",
        "[1]",
        "[^1]",
        "](a)",
        "&amp;",
    ],
    *[
        "<think>",
        "</think>",
        "&nbsp;",
        "&#10;",
        "<br>",
        "<!--",
        "Order 81",
        " is late",
        ", and ",
        " but ",
        ", which ",
        "Sources:",
    ],
]
ANSWERS = AnswerJob(verifier=VERIFIER, timeout_ms=30_000, turns="all")


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def damaged_value(value, draw):
    value = copy.deepcopy(value)
    found = list(places(value))
    for holder, key in draw.sample(found, draw.randint(1, 3)):
        other, other_key = draw.choice(found)
        holder[key] = copy.deepcopy(draw.choice(ODD_VALUES) if draw.random() < 0.8 else other[other_key])
    return value


def damaged_bytes(content, draw):
    for _ in range(draw.randint(1, 3)):
        start = draw.randrange(len(content))
        content = content[:start] + draw.choice(ODD_BYTES) + content[start + draw.choice([0, 1, 1, 9]) :]
    return content


def assert_answered(job, summary, path, content):
    path.write_bytes(content)
    lines = [result.line for result in Batch().run(job, job.read([str(path)]), summary)]
    assert lines, content
    assert all("error" in line or "verifications" in line or "verdict" in line for line in lines)
    json.dumps(lines, allow_nan=False)


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.name)
def test_each_format_with_values_of_the_wrong_kind(tmp_path, fixture):
    draw, value = random.Random(fixture.name), json.loads(fixture.read_text())
    for _ in range(ROUNDS):
        content = json.dumps(damaged_value(value, draw)).encode()
        assert_answered(ANSWERS, AnswerSummary(), tmp_path / "a.json", content)


@pytest.mark.parametrize("name", SAVED)
def test_each_kind_of_file_with_damaged_bytes(tmp_path, name):
    draw = random.Random(name)
    for _ in range(ROUNDS):
        assert_answered(ANSWERS, AnswerSummary(), tmp_path / name, damaged_bytes(SAVED[name], draw))


def test_damaged_fields(tmp_path):
    draw, job = random.Random(0), FieldJob(verifiers=(VERIFIER,), timeout_ms=30_000)
    whole = row("fields", 1) | {
        "valueType": "string",
        "confidence": 1,
        "evidence": [{"id": "a", "text": "b"}],
    }
    for _ in range(ROUNDS):
        content = json.dumps(damaged_value(whole, draw)).encode()
        assert_answered(job, FieldSummary(), tmp_path / "a.json", content)
        for path in FIELD_FILES:
            assert_answered(job, FieldSummary(), tmp_path / path.name, damaged_bytes(path.read_bytes(), draw))


def test_claims_of_any_markdown_lie_inside_the_answer():
    draw = random.Random(0)
    for _ in range(20 * ROUNDS):
        answer = "".join(draw.choices(MARKDOWN, k=draw.randint(1, 30)))
        for claim in derive(answer, ()).claims:
            assert 0 <= claim.span.start < claim.span.end <= len(answer), answer


@pytest.mark.parametrize("space", ["&nbsp;", "&#32;", "&ensp;&#10;"])
def test_a_space_written_as_an_entity_costs_a_claim_no_letter(space):
    [claim] = derive(f"{space}Order 81 has shipped.{space}", ()).claims
    assert claim.text == "Order 81 has shipped."
