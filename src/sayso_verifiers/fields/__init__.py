"""Checks a value that was extracted for a named field against its source."""

from sayso_verifiers.fields.model import ModelFieldJudge
from sayso_verifiers.fields.rules import FIELD_RULES_VERSION, RuleFieldJudge

__all__ = ["FIELD_RULES_VERSION", "ModelFieldJudge", "RuleFieldJudge"]
