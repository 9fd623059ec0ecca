"""Hooks for agent frameworks. Each module needs the extra of the same name, and this one needs none."""

from sayso.integrations._hook import AnswerWithheldError
from sayso.integrations._observing import Observed, flush, observed

__all__ = ["AnswerWithheldError", "Observed", "flush", "observed"]
