"""Continues a model's adapter on a team's labels, for `sayso tune`."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from sayso.gate.port import Claim, ClaimRequest
from sayso.labels import Mark
from sayso.records import InputError
from sayso_verifiers.checks import Case
from sayso_verifiers.model.adapter import Adapter
from sayso_verifiers.model.cache import file_digest
from sayso_verifiers.model.checkpoint import ADAPTER, PASSING, REQUIRED, SAFETENSORS, Checkpoint
from sayso_verifiers.model.defaults import ENGLISH
from sayso_verifiers.tuning.examples import Group, Labelled, groups_of
from sayso_verifiers.tuning.trainer import Schedule, train
from sayso_verifiers.values import UNSETTLED

Answers = Sequence[tuple[ClaimRequest, Sequence[Mark]]]
"""Each request holds only labelled claims, and has their labels beside it."""

_SCHEDULE = Schedule(first_rate=2e-4)
_FEWEST_EPOCHS, _MOST_EPOCHS = 2, 5
_CHARACTERS_TO_READ = 600_000
"""Over all epochs, which keeps a few hundred claims to minutes on two cores."""


def continue_training(
    checkpoint: Checkpoint,
    answers: Answers,
    folder: Path,
    epochs: int | None,
    on_progress: Callable[[int, int], None],
) -> None:
    """Leave a model in `folder`. Until then it holds the state that a second call goes on from."""
    if checkpoint.weights.name != SAFETENSORS:
        raise InputError(f"only a DeBERTa model with a {SAFETENSORS} can be tuned")
    groups = list(_groups(answers))
    if not groups:
        raise InputError("only the English model can be tuned, and none of these claims would go to it")
    start, state = Adapter.read(checkpoint.adapter) if checkpoint.adapter else None, folder / "state.pt"
    every_epoch = groups * (epochs or _epochs_for(groups))
    tuned = train(checkpoint, start, every_epoch, _SCHEDULE, state, lambda at: on_progress(at.step, at.steps))
    # An adapter alone stands for the default checkpoint with that adapter. Any other has to come along.
    is_default = file_digest(checkpoint.weights) == ENGLISH.digests[SAFETENSORS]
    for name in (*REQUIRED, SAFETENSORS):
        (folder / name).unlink(missing_ok=True)
        if not is_default:
            shutil.copyfile(checkpoint.weights.with_name(name), folder / name)
    tuned.write(folder / ADAPTER)
    state.unlink(missing_ok=True)


def _groups(answers: Answers) -> Iterator[Group]:
    """Answers to the same question and evidence can share a premise, which is most of what is read."""
    together: dict[ClaimRequest, list[Labelled]] = {}
    for request, marks in answers:
        labelled = together.setdefault(replace(request, claims=()), [])
        for claim, mark in zip(request.claims, marks, strict=True):
            if not Case(claim, request, UNSETTLED).is_multilingual:
                labelled.append(_labelled(claim, mark))
    for request, labelled in together.items():
        yield from groups_of(request, labelled)


def _labelled(claim: Claim, mark: Mark) -> Labelled:
    """People say less than the model tells apart, so any of several labels is right."""
    if mark == "unsupported":
        return Labelled(claim, ("neutral", "contradiction", "overstated"))
    if mark == "needs_no_evidence":
        return Labelled(claim, ("remark", "advice"))
    return Labelled(claim, PASSING if claim.may_need_no_evidence else ("entailment",))


def _epochs_for(groups: Sequence[Group]) -> int:
    size = sum(
        len(group.premise) + sum(len(e.notes + e.hypothesis) for e in group.examples) for group in groups
    )
    return max(_FEWEST_EPOCHS, min(_CHARACTERS_TO_READ // max(size, 1), _MOST_EPOCHS))
