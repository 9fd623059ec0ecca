"""Labelled claims as token ids, arranged in passes through the network and steps of the optimiser."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from sayso_verifiers.model.checkpoint import PASSING, Checkpoint
from sayso_verifiers.model.marks import Mark
from sayso_verifiers.model.tokens import TextEncoder
from sayso_verifiers.tuning.examples import Example, Group

_CLAIM_TOKENS_A_PASS = 420
_TWIN_LIKENESS = 0.55
_TWINS_APART = 3


@dataclass(frozen=True)
class Tokens:
    """One claim."""

    ids: list[int]
    marks: list[int]
    labels: tuple[str, ...]

    @property
    def passes(self) -> bool:
        return self.labels[0] in PASSING

    @property
    def start(self) -> int:
        """Where its notes and context end."""
        return self.marks.count(Mark.CONTEXT)


@dataclass(frozen=True)
class Pass:
    premise: list[int]
    claims: list[Tokens]
    faults: list[list[int]]
    """For each false claim that has a true twin, the places of the tokens by which it differs."""

    @property
    def tokens(self) -> int:
        return len(self.premise) + sum(len(claim.ids) for claim in self.claims)


def steps_of(
    checkpoint: Checkpoint, groups: Sequence[Group], chance: random.Random, claims: int
) -> list[list[Pass]]:
    """Passes go in pairs of like size, so that neither core waits for the other."""
    passes, pairs = list(_passes(checkpoint, groups)), []
    chance.shuffle(passes)
    for start in range(0, len(passes), 64):
        alike = sorted(passes[start : start + 64], key=lambda one: one.tokens)
        pairs += [alike[at : at + 2] for at in range(0, len(alike), 2)]
    chance.shuffle(pairs)
    steps: list[list[Pass]] = []
    for pair in pairs:
        if not steps or sum(len(one.claims) for one in steps[-1]) >= claims:
            steps.append([])
        steps[-1] += pair
    return steps


def _passes(checkpoint: Checkpoint, groups: Sequence[Group]) -> Iterator[Pass]:
    encoder = TextEncoder(checkpoint.tokenizer)
    for group in groups:
        premise = list(encoder.encode(group.premise).ids)
        claims = [_tokens(encoder, each) for each in group.examples]
        claims = [claim for claim in claims if len(premise) + len(claim.ids) <= checkpoint.positions + 2]
        faults = [_fault(claim, claims[max(0, at - _TWINS_APART) : at]) for at, claim in enumerate(claims)]
        parts = -(-sum(len(claim.ids) for claim in claims) // _CLAIM_TOKENS_A_PASS)
        for part in range(parts):
            share = slice(part * len(claims) // parts, (part + 1) * len(claims) // parts)
            if claims[share]:
                yield Pass(premise, claims[share], faults[share])


def _tokens(encoder: TextEncoder, example: Example) -> Tokens:
    ids = list(encoder.encode_pair(example.notes, example.hypothesis).ids)
    return Tokens(ids, encoder.spread(example.marks, example.hypothesis, len(ids)), example.labels)


def _fault(claim: Tokens, before: list[Tokens]) -> list[int]:
    for twin in (each for each in reversed(before) if each.passes and not claim.passes):
        edits = SequenceMatcher(None, twin.ids[twin.start :], claim.ids[claim.start :], autojunk=False)
        if edits.ratio() >= _TWIN_LIKENESS:
            # What was dropped has no token of its own, so the token after the gap stands for it.
            changed = [
                range(start, max(end, start + 1))
                for edit, _, _, start, end in edits.get_opcodes()
                if edit != "equal"
            ]
            return sorted({min(claim.start + at, len(claim.ids) - 1) for span in changed for at in span})
    return []
