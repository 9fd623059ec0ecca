"""Our graph against stored outputs from transformers (scripts/make_nli_fixtures.py)."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from sayso_verifiers.model import ModelChoice
from sayso_verifiers.model.runtime import load_model
from tests.verifiers.model.checkpoints import (
    REAL_MODEL,
    REAL_PAIRS,
    TINY_PAIRS,
    TINY_VARIANTS,
    write_tiny_deberta,
)

STORED = json.loads(Path(__file__).with_name("transformers_outputs.json").read_text())


def assert_matches(model, pairs, stored, tolerance):
    for pair, judgement, expected in zip(pairs, model.judge(pairs), stored, strict=True):
        tokens = sum(map(model.count_tokens, pair)) + 3
        shares = {label: getattr(judgement, label) for label in ("entailment", "neutral", "contradiction")}
        assert {"tokens": tokens, **shares} == pytest.approx(expected, abs=tolerance)


def test_the_real_checkpoint_without_its_adapter_equals_transformers():
    assert max(row["tokens"] for row in STORED["real"]) > 256
    choice = ModelChoice(REAL_MODEL[0], precision="float32")
    bare = replace(choice.checkpoint(), adapter=None)
    model = load_model(bare, f"{choice.fingerprint}-bare", quantise=False)
    assert_matches(model, REAL_PAIRS, STORED["real"], 1e-4)


@pytest.mark.parametrize("variant", TINY_VARIANTS)
def test_a_folder_with_another_label_order_equals_transformers(variant, tmp_path, cache):
    folder = write_tiny_deberta(tmp_path / "model", **TINY_VARIANTS[variant])
    assert_matches(ModelChoice(str(folder), precision="float32").load(), TINY_PAIRS, STORED[variant], 1e-5)
