import json
from collections import Counter
from pathlib import Path

import pytest

from sayso_verifiers.fields import RuleFieldJudge
from tests.verifiers.fields.inputs import field_input
from training.field_files import NOT_GIVEN, read_documents
from training.sources import HERE

ALLOWED = {
    "+": {"supported", "abstain"},
    "-": {"contradicted", "not-addressed", "abstain"},
    "0": {"not-addressed", "abstain"},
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
def test_the_rules_are_never_wrong(source, target, value, mark):
    result = RuleFieldJudge().verify(field_input(target, value, source))["result"]
    assert result in ALLOWED[mark]
    assert (
        RuleFieldJudge().verify(field_input(target, value, source.replace("\n", "\r\n")))["result"] == result
    )


def test_the_rules_are_never_wrong_about_the_training_documents():
    documents = [each for file in sorted((HERE / "fields").glob("*.txt")) for each in read_documents(file)]
    said = Counter(
        (at == 0, RuleFieldJudge().verify(field.input(value, document.text))["result"])
        for document in documents
        for field in document.fields
        for at, value in enumerate([field.value, *field.wrong])
        if value is not NOT_GIVEN
    )
    assert said[True, "contradicted"] == said[True, "not-addressed"] == said[False, "supported"] == 0
    assert said[True, "supported"] > 50
