"""Trains an adapter on groups of labelled claims. Seeded, and resumes from its own checkpoint."""

import hashlib
import random
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from sayso_verifiers.model.adapter import Adapter
from sayso_verifiers.model.checkpoint import Checkpoint
from sayso_verifiers.model.runtime import cores
from sayso_verifiers.tuning.examples import Group
from sayso_verifiers.tuning.loss import loss_of
from sayso_verifiers.tuning.network import Network
from sayso_verifiers.tuning.passes import Pass, steps_of

_WARM_UP = 15
_HASTE = {"marks.vectors": 10, "marks.flaws": 40, "flaw": 3}
"""These start from nothing, and would not get far at the rate of the rest."""
_SAVE_SECONDS = 120


@dataclass(frozen=True)
class Schedule:
    first_rate: float = 3e-4
    last_rate: float = 0.0
    seed: int = 0
    claims_a_step: int = 16


@dataclass(frozen=True)
class Progress:
    step: int
    steps: int
    loss: float
    tokens: int
    """In this step."""
    adapter: Callable[[], Adapter]


def train(
    checkpoint: Checkpoint,
    start: Adapter | None,
    groups: Sequence[Group],
    schedule: Schedule,
    state: Path,
    report: Callable[[Progress], None],
) -> Adapter:
    """One pass over `groups`. `state` is resumed from only if it is of these very groups and this start."""
    network = Network(checkpoint, start, seed=schedule.seed)
    learned = list(network.learned.values())
    rates = [{"params": [each], "haste": _HASTE.get(name, 1)} for name, each in network.learned.items()]
    optimiser = torch.optim.AdamW(rates, betas=(0.9, 0.98), weight_decay=0.0, foreach=True)
    steps = steps_of(checkpoint, groups, random.Random(schedule.seed), schedule.claims_a_step)
    identity = hashlib.sha256(
        repr((groups, schedule, [float(each.detach().sum()) for each in learned])).encode()
    )
    done = _resume(state, identity.hexdigest(), network, optimiser)

    def adapter() -> Adapter:
        return Adapter({name: each.detach().cpu().numpy().copy() for name, each in network.learned.items()})

    def slopes(one: Pass) -> tuple[float, tuple[Tensor, ...]]:
        loss = loss_of(network, one)
        return float(loss.detach()), torch.autograd.grad(loss, learned)

    # Two passes side by side waste less than one pass shared between cores.
    torch.set_num_threads(max(1, cores() // 2))
    saved = time.monotonic()
    with ThreadPoolExecutor(2 if network.device.type == "cpu" else 1) as pool:
        for number, step in enumerate(steps[done:], start=done + 1):
            losses, each_slopes = zip(*pool.map(slopes, step), strict=True)
            claims = sum(len(one.claims) for one in step)
            for tensor, parts in zip(learned, zip(*each_slopes, strict=True), strict=True):
                tensor.grad = torch.stack(parts).sum(0) / claims
            torch.nn.utils.clip_grad_norm_(learned, 1.0)
            rate = schedule.first_rate + (schedule.last_rate - schedule.first_rate) * (number - 1) / len(
                steps
            )
            for each in optimiser.param_groups:
                each["lr"] = each["haste"] * rate * min(1, number / min(_WARM_UP, len(steps) / 5))
            optimiser.step()
            network.merge()
            if time.monotonic() - saved > _SAVE_SECONDS:
                _save(state, identity.hexdigest(), number, network, optimiser)
                saved = time.monotonic()
            report(
                Progress(number, len(steps), sum(losses) / claims, sum(one.tokens for one in step), adapter)
            )
    return adapter()


def _save(state: Path, identity: str, step: int, network: Network, optimiser: torch.optim.Optimizer) -> None:
    draft = state.with_suffix(".draft")
    torch.save(
        {"of": identity, "step": step, "learned": network.learned, "optimiser": optimiser.state_dict()}, draft
    )
    draft.replace(state)


def _resume(state: Path, identity: str, network: Network, optimiser: torch.optim.Optimizer) -> int:
    saved = torch.load(state, network.device, weights_only=True) if state.is_file() else {}
    if saved.get("of") != identity:
        return 0
    with torch.no_grad():
        for name, tensor in network.learned.items():
            tensor.copy_(saved["learned"][name])
    optimiser.load_state_dict(saved["optimiser"])
    network.merge()
    return int(saved["step"])
