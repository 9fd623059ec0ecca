"""A fitted logistic model over one claim's signals. scripts/fit_combiner.py writes its weights."""

import hashlib
import json
import math
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from sayso_verifiers.local.signals import Signals


@dataclass(frozen=True)
class Combiner:
    bias: float
    weights: dict[str, float]
    digest: str

    def log_odds(self, signals: Signals) -> float:
        """Above zero, the claim is more like the supported ones that it was fitted on."""
        return self.bias + sum(weight * signals[name] for name, weight in self.weights.items())


def as_score(log_odds: float) -> float:
    return round(1 / (1 + math.exp(-max(log_odds, -30))), 4)


@cache
def load_combiner() -> Combiner:
    stored = files(__package__).joinpath("weights.json").read_bytes()
    fitted = json.loads(stored)
    return Combiner(fitted["bias"], fitted["weights"], hashlib.sha256(stored).hexdigest()[:8])
