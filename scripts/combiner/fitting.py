"""Fits the combiner. An answer is as good as its worst claim, so the loss is on a soft minimum of claims."""

from collections import Counter
from typing import get_args

import numpy as np

from sayso_verifiers.local.combiner import Setting
from sayso_verifiers.local.signals import with_judgements
from scripts.combiner.examples import Example

SETTINGS = get_args(Setting)
# A signal may count only in the direction that it means. Those of a claim's shape are free.
FOR = """shared_pairs in_one_sentence settled_share outcome_shown worked_out entailment entailment_if_short
    entailment_if_prose first_entailment last_entailment least_entailment"""
AGAINST = """new_share new_words new_run new_names far_share far_words far_names added_absolute added_negation
    negation_differs unexplained objections loose_numbers overstates contradiction most_contradiction
    contradiction_if_near"""
# Each set counts once, half for its true rows and half for its faulty ones. Agents are the main job.
SET_WEIGHTS = {"agent-turns": 2.0, "cases": 2.5, "ragtruth-trainsplit": 0.5}
SHARPNESS = 3.0
SHRINK = 0.003
PULL_TOGETHER = 0.06
STEPS, FIRST_STEP = 600, 0.03


class Table:
    """The claims that are left to the combiner, as standardised signals, with the answers they belong to."""

    def __init__(self, examples: list[Example]) -> None:
        self.examples = examples
        claims = [
            (number, case, is_marked)
            for number, example in enumerate(examples)
            for case, is_marked in zip(example.cases, example.marked, strict=True)
            if not case.analysis.proof
        ]
        self.barred = np.zeros(len(examples), bool)
        self.explained = np.zeros(len(examples), bool)
        rows, owners, settings, to_blame = [], [], [], []
        for number, case, is_marked in claims:
            example = examples[number]
            # Where the faulty text is marked, the answer's other claims say nothing of why it is faulty.
            may_be_at_fault = is_marked or not (example.faulty and any(example.marked))
            if case.is_barred:
                self.barred[number] = True
                self.explained[number] |= example.faulty and may_be_at_fault
            else:
                rows.append(with_judgements(case.signals, case.judgements))
                owners.append(number)
                settings.append(SETTINGS.index(case.setting))
                to_blame.append(may_be_at_fault)
        self.names = list(rows[0])
        raw = np.array([list(row.values()) for row in rows])
        self.mean, self.spread = raw.mean(axis=0), raw.std(axis=0) + 1e-9
        self.signals = np.c_[(raw - self.mean) / self.spread, np.ones(len(raw))]
        self.owners, self.settings, self.to_blame = np.array(owners), np.array(settings), np.array(to_blame)
        self.faulty = np.array([example.faulty for example in examples])
        sizes = Counter((example.source, example.faulty) for example in examples)
        self.worth = np.array([SET_WEIGHTS.get(e.source, 1) / sizes[e.source, e.faulty] for e in examples])

    def fit(self, answers: np.ndarray) -> np.ndarray:
        """Weights by signal and setting, from the chosen answers, by Adam within the signs' bounds."""
        used = (answers & ~self.explained)[self.owners] & self.to_blame
        signals, in_setting = self.signals[used], np.eye(len(SETTINGS))[self.settings[used]]
        kept, owners = np.unique(self.owners[used], return_inverse=True)
        sign, worth = np.where(self.faulty[kept], -1, 1), self.worth[kept]
        low = np.array([[0 if name in FOR.split() else -np.inf] for name in (*self.names, "bias")])
        high = np.array([[0 if name in AGAINST.split() else np.inf] for name in (*self.names, "bias")])
        weights = np.zeros((len(low), len(SETTINGS)))
        speed, size = np.zeros_like(weights), np.zeros_like(weights)
        for step in range(STEPS):
            shares = np.exp(-SHARPNESS * ((signals @ weights) * in_setting).sum(axis=1))
            totals = np.bincount(owners, shares)
            slopes = -sign * worth / (1 + np.exp(-sign * np.log(totals) / SHARPNESS))
            gradient = signals.T @ ((shares * (slopes / totals)[owners])[:, None] * in_setting)
            free = weights[:-1]
            gradient[:-1] += 2 * SHRINK * free + 2 * PULL_TOGETHER * (free - free.mean(axis=1, keepdims=True))
            speed, size = 0.9 * speed + 0.1 * gradient, 0.99 * size + 0.01 * gradient**2
            weights -= FIRST_STEP * (1 - step / STEPS) * speed / (np.sqrt(size) + 1e-8)
            weights = np.clip(weights, low, high)
        return weights

    def passes(self, weights: np.ndarray) -> np.ndarray:
        log_odds = (self.signals @ weights)[np.arange(len(self.settings)), self.settings]
        return ~self.barred & (np.bincount(self.owners, log_odds <= 0, len(self.examples)) == 0)

    def as_stored(self, weights: np.ndarray) -> dict[str, dict[str, float]]:
        """The same weights for signals in their own units."""
        plain = weights[:-1] / self.spread[:, None]
        columns = np.vstack([weights[-1] - self.mean @ plain, plain]).round(4).T
        return {
            setting: {name: float(w) for name, w in zip(["bias", *self.names], column, strict=True) if w}
            for setting, column in zip(SETTINGS, columns, strict=True)
        }
