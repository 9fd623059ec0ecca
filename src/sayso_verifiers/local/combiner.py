"""A fitted logistic model over one claim's signals. `python -m scripts.combiner` writes its weights."""

import hashlib
import json
import math
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Literal

from sayso_verifiers.local.signals import Signals

Setting = Literal["short_results", "long_results", "short_documents", "long_documents"]
"""What a claim is checked against. Short evidence is what the model reads whole."""


@dataclass(frozen=True)
class Combiner:
    weights: dict[Setting, dict[str, float]]
    """Each setting's weights by signal, and its `bias`."""
    digest: str

    def log_odds(self, setting: Setting, signals: Signals) -> float:
        """Above zero, the claim is more like the supported ones that it was fitted on."""
        known = signals | {"bias": 1.0}
        return sum(weight * known[name] for name, weight in self.weights[setting].items())


def as_score(log_odds: float) -> float:
    return round(1 / (1 + math.exp(-max(log_odds, -30))), 4)


@cache
def load_combiner() -> Combiner:
    weights = json.loads(files(__package__).joinpath("weights.json").read_bytes())
    return Combiner(weights, hashlib.sha256(json.dumps(weights).encode()).hexdigest()[:8])
