import json
from pathlib import Path

import pytest

from sayso_verifiers.fields import RuleFieldJudge
from tests.field_verifiers.inputs import field_input

ALLOWED = {
    "+": {"supported"},
    "-": {"contradicted"},
    "0": {"not-addressed"},
    "?": {"abstain"},
    "!": {"contradicted", "not-addressed", "abstain"},
}


def read_cases():
    source = ""
    for line in Path(__file__).with_name("cases.txt").read_text(encoding="utf-8").splitlines():
        if line[:2] == "  " and line[2] in ALLOWED:
            target, _, value = line[4:].partition(" = ")
            yield pytest.param(source, target, json.loads(value), line[2], id=f"{source[:16]} {line.strip()}")
        elif line and not line.startswith("#"):
            source = line.replace("\\n", "\n")


@pytest.mark.parametrize(("source", "target", "value", "mark"), list(read_cases()))
def test_everyday_case(source, target, value, mark):
    result = RuleFieldJudge().verify(field_input(target, value, source))["result"]
    assert result in ALLOWED[mark]
    assert (
        RuleFieldJudge().verify(field_input(target, value, source.replace("\n", "\r\n")))["result"] == result
    )
