"""`calibrate` and `tune` with `local`, on a tiny checkpoint that reads a letter at a time."""

import json

import pytest

import sayso
from sayso.api import registry
from sayso_verifiers.local import LocalVerifier
from tests.cli.test_evaluate import sayso as command
from tests.verifiers.model.checkpoints import write_tiny_deberta
from tests.verifiers.model.conftest import cache  # noqa: F401
from tests.verifiers.model.test_default import published  # noqa: F401

WORDS = [first + second for first in "bcdfghjk" for second in ("an", "et", "ip", "od")]


@pytest.fixture(autouse=True)
def rows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(registry, "_built", {})
    labelled = [
        {"claim": f"It is {colour}.", "evidence": [f"The {word} is red."], "label": label}
        for word in WORDS
        for colour, label in (("red", "supported"), ("azure", "unsupported"))
    ]
    (tmp_path / "rows.jsonl").write_text("".join(json.dumps(each) + "\n" for each in labelled))


def test_a_calibration_sets_the_threshold_of_one_model_and_lifts_no_exact_finding(tmp_path):
    made = json.loads(command("calibrate", "rows.jsonl", "-o", "cal.json", "--json").stdout)
    found = json.loads(command("eval", "rows.jsonl", "--calibration", "cal.json", "--json").stdout)
    assert found["labelled"]["faulty"]["flagged"] == made["faulty"]["caught"] == 32
    assert found["labelled"]["true"]["passed"] == made["true"]["passed"]
    assert "calibrated-" in found["verifiers"][0]
    for other in ({"strict": True}, {"model": write_tiny_deberta(tmp_path / "other", seed=1)}):
        with pytest.raises(sayso.InputError, match="was made for"):
            LocalVerifier(calibration="cal.json", **other)

    (tmp_path / "lax.json").write_text(json.dumps(made | {"threshold": 5e-324}))

    def verdict(answer):
        return sayso.check(answer=answer, evidence=["The cap is red."], calibration="lax.json").verdict

    assert verdict("It is azure.") == "PASS"
    assert "PASS" not in (verdict("It is red [7]."), verdict("See https://a.example/b."))


def test_tuning_goes_on_after_a_stop_and_leaves_an_adapter_that_has_learned(tmp_path, monkeypatch):
    pytest.importorskip("torch")
    from sayso_verifiers.tuning import continuing, trainer

    steps = []

    def train(*arguments):
        def report(progress):
            steps.append(progress.step)
            if len(steps) == 2:
                raise KeyboardInterrupt

        return trainer.train(*arguments[:-1], report)

    monkeypatch.setattr(continuing, "train", train)
    monkeypatch.setattr(continuing, "_SCHEDULE", trainer.Schedule(first_rate=0.02))
    monkeypatch.setattr(trainer, "_SAVE_SECONDS", 0)
    assert command("tune", "rows.jsonl", "-o", "tuned").exit_code == 130
    result = json.loads(command("tune", "rows.jsonl", "-o", "tuned", "--json").stdout)
    assert steps == list(range(1, len(steps) + 1))
    assert (result["outcome"], result["after"]["errors"]) == ("better", 0)
    assert sorted(each.name for each in (tmp_path / "tuned").iterdir()) == [
        "adapter.safetensors",
        "tuning.json",
    ]
    assert sayso.check(answer="It is azure.", evidence=["The cap is red."], model="tuned").verdict != "PASS"


def test_a_model_tuned_from_another_checkpoint_brings_it_along(tmp_path):
    pytest.importorskip("torch")
    other = write_tiny_deberta(tmp_path / "other", seed=1)
    assert command("tune", "rows.jsonl", "-o", "tuned", "--model", other, "--epochs", 1).exit_code == 0
    assert (tmp_path / "tuned" / "model.safetensors").read_bytes() == (
        other / "model.safetensors"
    ).read_bytes()
