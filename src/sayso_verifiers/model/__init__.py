"""Natural-language inference on the CPU. Importing this loads no model and no heavy library."""

from sayso_verifiers.model.choice import ModelChoice
from sayso_verifiers.model.model import Judgement, NliModel, Pair

__all__ = ["Judgement", "ModelChoice", "NliModel", "Pair"]
