"""The verifier with no model: the exact checks alone."""

from sayso_verifiers.rules.verifier import RulesVerifier

__all__ = ["RulesVerifier"]
