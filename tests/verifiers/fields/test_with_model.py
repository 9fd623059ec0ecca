"""The default pair of field verifiers, with the real model."""

import pytest

from benchmarks import data
from sayso.api.fields import DEFAULT_FIELD_VERIFIERS, load_field_verifiers
from training.field_files import Field


@pytest.fixture(scope="module")
def verifiers():
    return load_field_verifiers(DEFAULT_FIELD_VERIFIERS)


@pytest.mark.parametrize("case", data.rows("cases/field-layouts"), ids=lambda case: case["id"])
def test_a_layout_is_read_rightly(verifiers, case):
    given = Field(case["field"], None, [], case["valueType"]).input(
        case["value"], "\n".join(case["evidence"])
    )
    said = {verifier.verify(given)["result"] for verifier in verifiers} - {"abstain"}
    assert (said or {"abstain"}) <= set(case["expect"]["result"])
