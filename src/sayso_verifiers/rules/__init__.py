"""Checks by rule: numbers, dates, ids, quotes and the structure of records."""

from sayso_verifiers.rules.verifier import RulesVerifier

__all__ = ["RulesVerifier"]
