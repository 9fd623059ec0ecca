"""A loaded model: pairs of texts in, probabilities out."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sayso.records.errors import InputError
from sayso_verifiers.model.turns import stop_if_abandoned, turn

if TYPE_CHECKING:
    from tokenizers import Encoding

    from sayso_verifiers.model.tokens import TextEncoder


@dataclass(frozen=True, slots=True)
class Judgement:
    """How a hypothesis stands to a premise: three probabilities that sum to one."""

    entailment: float
    neutral: float
    contradiction: float


class NliModel:
    """Made by `ModelChoice.load`. Safe to share between threads."""

    def __init__(
        self,
        encoder: "TextEncoder",
        logits: Callable[["Encoding"], list[float]],
        labels: Sequence[str],
        positions: int,
        workers: int,
    ) -> None:
        self._encoder = encoder
        self._logits = logits
        self._labels = labels
        self._workers = workers
        self.max_tokens: int = positions - encoder.pair_overhead
        """The most that `count_tokens` of a premise and its hypothesis may add up to."""

    def count_tokens(self, text: str) -> int:
        """The tokens that `text` takes as a premise or a hypothesis, without the separators."""
        return self._encoder.count(text)

    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Judgement]:
        """Judge each (premise, hypothesis), in order.

        Each pair runs alone and unpadded, so its result does not depend on the others. A model with
        two labels never gives a contradiction. Raises InputError, before any work, if a pair is
        longer than `max_tokens`: nothing is cut.
        """
        encodings = [self._encode(number, pair) for number, pair in enumerate(pairs, start=1)]
        with turn():
            if len(encodings) < 2 or self._workers < 2:
                return [self._judge_one(encoding) for encoding in encodings]
            context = copy_context()
            with ThreadPoolExecutor(self._workers, thread_name_prefix="sayso-nli") as pool:
                return list(pool.map(lambda each: context.copy().run(self._judge_one, each), encodings))

    def _encode(self, number: int, pair: tuple[str, str]) -> "Encoding":
        encoding = self._encoder.encode_pair(*pair)
        length = len(encoding) - self._encoder.pair_overhead
        if length > self.max_tokens:
            raise InputError(f"pair {number} has {length} tokens; the model reads at most {self.max_tokens}")
        return encoding

    def _judge_one(self, encoding: "Encoding") -> Judgement:
        stop_if_abandoned()
        logits = self._logits(encoding)
        if not all(map(math.isfinite, logits)):
            raise ArithmeticError("the model's output is not a number")
        weights = [math.exp(logit - max(logits)) for logit in logits]
        shares = {label: weight / sum(weights) for label, weight in zip(self._labels, weights, strict=True)}
        return Judgement(shares["entailment"], shares["neutral"], shares.get("contradiction", 0.0))
