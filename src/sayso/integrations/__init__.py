"""Hooks for agent frameworks. Each module needs the extra of the same name, and this one needs none."""

from sayso.integrations._hook import AnswerWithheldError

__all__ = ["AnswerWithheldError"]
