"""Natural-language inference on the CPU. Importing this loads no model and no heavy library."""

from sayso_verifiers.nli.choice import ModelChoice
from sayso_verifiers.nli.model import Judgement, NliModel

__all__ = ["Judgement", "ModelChoice", "NliModel"]
