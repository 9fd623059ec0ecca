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
from sayso_verifiers.model.checkpoint import LABELS, PASSING, Checkpoint
from sayso_verifiers.model.runtime import cores
from sayso_verifiers.model.tokens import TextEncoder
from sayso_verifiers.tuning.examples import Group
from sayso_verifiers.tuning.network import Network

_CLAIMS_A_STEP = 16
_CLAIM_TOKENS_A_PASS = 420
_WARM_UP = 15
_EXACT_LABEL_WEIGHT = 0.4
"""Beside the loss on passing or not, which is what a verdict hangs on."""
_SAVE_SECONDS = 120


@dataclass(frozen=True)
class Schedule:
    first_rate: float = 3e-4
    last_rate: float = 0.0
    seed: int = 0


@dataclass(frozen=True)
class Progress:
    step: int
    steps: int
    loss: float
    tokens: int
    """In this step."""
    adapter: Callable[[], Adapter]


@dataclass(frozen=True)
class _Pass:
    premise: list[int]
    claims: list[list[int]]
    labels: list[tuple[str, ...]]

    @property
    def tokens(self) -> int:
        return len(self.premise) + sum(map(len, self.claims))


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
    optimiser = torch.optim.AdamW(learned, betas=(0.9, 0.98), weight_decay=0.0, foreach=True)
    steps = _steps(_passes(checkpoint, groups), random.Random(schedule.seed))
    identity = hashlib.sha256(
        repr((groups, schedule, [float(each.detach().sum()) for each in learned])).encode()
    )
    done = _resume(state, identity.hexdigest(), network, optimiser)

    def adapter() -> Adapter:
        return Adapter({name: each.detach().cpu().numpy().copy() for name, each in network.learned.items()})

    def slopes(one: _Pass) -> tuple[float, tuple[Tensor, ...]]:
        loss = _loss(network.logits(one.premise, one.claims), one.labels)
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
            optimiser.param_groups[0]["lr"] = rate * min(1, number / min(_WARM_UP, len(steps) / 5))
            optimiser.step()
            network.merge()
            if time.monotonic() - saved > _SAVE_SECONDS:
                _save(state, identity.hexdigest(), number, network, optimiser)
                saved = time.monotonic()
            report(
                Progress(number, len(steps), sum(losses) / claims, sum(one.tokens for one in step), adapter)
            )
    return adapter()


def _passes(checkpoint: Checkpoint, groups: Sequence[Group]) -> list[_Pass]:
    encoder, passes = TextEncoder(checkpoint.tokenizer), list[_Pass]()
    for group in groups:
        premise = list(encoder.encode(group.premise).ids)
        claims = [
            (list(encoder.encode_pair(each.notes, each.hypothesis).ids), each.labels)
            for each in group.examples
        ]
        claims = [claim for claim in claims if len(premise) + len(claim[0]) <= checkpoint.positions + 2]
        parts = -(-sum(len(ids) for ids, _ in claims) // _CLAIM_TOKENS_A_PASS)
        for part in range(parts):
            if share := claims[part * len(claims) // parts : (part + 1) * len(claims) // parts]:
                passes.append(_Pass(premise, [ids for ids, _ in share], [labels for _, labels in share]))
    return passes


def _steps(passes: list[_Pass], chance: random.Random) -> list[list[_Pass]]:
    """Passes go in pairs of like size, so that neither core waits for the other."""
    chance.shuffle(passes)
    pairs = []
    for start in range(0, len(passes), 64):
        alike = sorted(passes[start : start + 64], key=lambda one: one.tokens)
        pairs += [alike[at : at + 2] for at in range(0, len(alike), 2)]
    chance.shuffle(pairs)
    steps: list[list[_Pass]] = []
    for pair in pairs:
        if not steps or sum(len(one.claims) for one in steps[-1]) >= _CLAIMS_A_STEP:
            steps.append([])
        steps[-1] += pair
    return steps


def _loss(logits: Tensor, labels: list[tuple[str, ...]]) -> Tensor:
    chances = logits.log_softmax(-1)

    def surprise(allowed: list[list[bool]]) -> Tensor:
        return -chances.masked_fill(~torch.tensor(allowed, device=logits.device), -1e4).logsumexp(-1).sum()

    exact = [[label in right for label in LABELS] for right in labels]
    alike = [[(label in PASSING) == (right[0] in PASSING) for label in LABELS] for right in labels]
    return surprise(alike) * (1 - _EXACT_LABEL_WEIGHT) + surprise(exact) * _EXACT_LABEL_WEIGHT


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
