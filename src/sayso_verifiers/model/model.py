"""A loaded model: judges claims against premises."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from sayso.records.errors import InputError
from sayso_verifiers.model.checkpoint import Checkpoint
from sayso_verifiers.model.turns import stop_if_abandoned, turn

if TYPE_CHECKING:
    from sayso_verifiers.model.glossary import Glossary
    from sayso_verifiers.model.session import Memory, Session
    from sayso_verifiers.model.tokens import TextEncoder

_USUAL_CLAIM = 96
_REMEMBERED_PREMISES = 3


class Pair(NamedTuple):
    premise: str
    hypothesis: str
    notes: str = ""
    """More premise, for this hypothesis alone."""
    marks: tuple[int, ...] = ()
    """A `Mark` for each of the hypothesis's last `pieces`. The rest is context. With none, all are plain."""

    @property
    def texts(self) -> tuple[str, str, str]:
        return self.premise, self.hypothesis, self.notes


@dataclass(frozen=True, slots=True)
class Judgement:
    """How a hypothesis stands to a premise, as probabilities. Only an adapter gives the last three."""

    entailment: float
    neutral: float
    contradiction: float = 0.0
    overstated: float = 0.0
    remark: float = 0.0
    advice: float = 0.0


class NliModel:
    """Made by `ModelChoice.load`. Safe to share between threads."""

    def __init__(
        self, encoder: "TextEncoder", session: "Session", checkpoint: Checkpoint, workers: int
    ) -> None:
        self._encoder = encoder
        self._session = session
        self._checkpoint = checkpoint
        self._workers = workers
        self._remembered = lru_cache(_REMEMBERED_PREMISES)(self._remember)
        self.is_adapted = checkpoint.adapter is not None
        self.max_tokens: int = checkpoint.positions - encoder.pair_overhead
        """The most that `count_tokens` of a pair's texts may add up to."""

    @cached_property
    def glossary(self) -> "Glossary":
        from sayso_verifiers.model.glossary import Glossary

        return Glossary(self._checkpoint, self._encoder)

    def count_tokens(self, text: str) -> int:
        """The tokens that `text` takes as a premise or a hypothesis, without the separators."""
        return self._encoder.count(text)

    def judge(self, pairs: Sequence[tuple[str, str] | Pair]) -> list[Judgement]:
        """Judge each (premise, hypothesis), in order.

        No result depends on the other pairs, but with an adapter those that have the same premise share one
        reading of it. Raises InputError, before any work, if a pair is over `max_tokens`: nothing is cut.
        """
        given = [Pair(*pair) for pair in pairs]
        by_premise: dict[str, list[Pair]] = {}
        for number, pair in enumerate(given, start=1):
            if (length := sum(map(self.count_tokens, pair.texts))) > self.max_tokens:
                raise InputError(
                    f"pair {number} has {length} tokens; the model reads at most {self.max_tokens}"
                )
            by_premise.setdefault(pair.premise, []).append(pair)
        with turn():
            if len(by_premise) < 2 or self._workers < 2:
                judged = list(map(self._judge_all, by_premise.values()))
            else:
                context = copy_context()
                with ThreadPoolExecutor(self._workers, thread_name_prefix="sayso-nli") as pool:
                    judged = list(
                        pool.map(lambda each: context.copy().run(self._judge_all, each), by_premise.values())
                    )
        judgements = {pair: judgement for each in judged for pair, judgement in each.items()}
        return [judgements[pair] for pair in given]

    def _judge_all(self, pairs: list[Pair]) -> dict[Pair, Judgement]:
        return {pair: self._judge_one(pair) for pair in dict.fromkeys(pairs)}

    def _judge_one(self, pair: Pair) -> Judgement:
        stop_if_abandoned()
        if self.is_adapted:
            claim = self._encoder.encode_pair(pair.notes, pair.hypothesis)
            marks = self._encoder.spread(pair.marks, pair.hypothesis, len(claim))
            longest = _USUAL_CLAIM if len(claim) <= _USUAL_CLAIM else self._checkpoint.positions
            logits = self._session.logits(claim, self._remembered(pair.premise, longest), marks)
        else:
            premise = f"{pair.premise} {pair.notes}" if pair.notes else pair.premise
            logits = self._session.logits(self._encoder.encode_pair(premise, pair.hypothesis))
        if not all(map(math.isfinite, logits)):
            raise ArithmeticError("the model's output is not a number")
        weights = [math.exp(logit - max(logits)) for logit in logits]
        shares = zip(self._checkpoint.outputs, weights, strict=True)
        return Judgement(**{label: weight / sum(weights) for label, weight in shares})

    def _remember(self, premise: str, longest_claim: int) -> "Memory":
        encoding = self._encoder.encode(premise)
        return self._session.remember(
            encoding, min(longest_claim, self._checkpoint.positions + 2 - len(encoding))
        )
