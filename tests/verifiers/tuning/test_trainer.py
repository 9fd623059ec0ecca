import numpy as np
import pytest

from sayso_verifiers.model import ModelChoice
from sayso_verifiers.model.checkpoint import ADAPTER, Checkpoint, UnusableModelError
from sayso_verifiers.tuning.examples import Example, Group
from tests.verifiers.model.checkpoints import TINY_VARIANTS, write_tiny_deberta

trainer = pytest.importorskip("sayso_verifiers.tuning.trainer", reason="needs torch")

CLAIMS = {"x": "entailment", "y": "contradiction"}
GROUPS = [
    Group(
        "xxx",
        [Example("", claim, (label,)) for claim, label in CLAIMS.items()] + [Example("", "hi", ("remark",))],
    ),
    Group("yyy", [Example("", claim, (label,)) for claim, label in zip("yx", CLAIMS.values(), strict=True)]),
]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SAYSO_CACHE_DIR", str(tmp_path / "cache"))
    return write_tiny_deberta(tmp_path / "model")


def train(folder, groups, report=lambda progress: None, state="state.pt"):
    schedule = trainer.Schedule(first_rate=0.01, claims_a_step=4)
    return trainer.train(Checkpoint.read(folder), None, groups, schedule, folder.parent / state, report)


def stop_at_step_three(progress):
    if progress.step == 3:
        raise KeyboardInterrupt


def test_a_tiny_checkpoint_learns_what_hangs_on_the_premise_and_the_graph_then_knows_it(folder):
    train(folder, GROUPS * 70).write(folder / ADAPTER)
    model = ModelChoice(str(folder), precision="float32").load()
    for group in GROUPS:
        for example in group.examples:
            [judgement] = model.judge([(group.premise, example.hypothesis)])
            assert getattr(judgement, example.labels[0]) > 0.5


def test_a_resumed_run_equals_an_unbroken_one_and_a_run_on_other_rows_starts_afresh(folder, monkeypatch):
    monkeypatch.setattr(trainer, "_SAVE_SECONDS", -1)
    unbroken, steps = train(folder, GROUPS * 6, state="unbroken.pt"), []
    with pytest.raises(KeyboardInterrupt):
        train(folder, GROUPS * 6, stop_at_step_three)
    resumed = train(folder, GROUPS * 6, steps.append)
    assert steps[0].step == 4
    np.testing.assert_equal(resumed.tensors, unbroken.tensors)
    train(folder, GROUPS, steps.append)
    assert steps[-1].step == 1


def test_a_checkpoint_that_the_network_would_read_wrongly_is_refused(folder):
    with pytest.raises(UnusableModelError, match="DeBERTa-v3"):
        train(write_tiny_deberta(folder, **TINY_VARIANTS["v2"]), GROUPS)
