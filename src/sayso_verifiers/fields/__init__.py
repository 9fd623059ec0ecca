"""Checks a value that was extracted for a named field against its source."""

from sayso_verifiers.fields.model import ModelFieldJudge
from sayso_verifiers.fields.rules import RuleFieldJudge

__all__ = ["ModelFieldJudge", "RuleFieldJudge"]
