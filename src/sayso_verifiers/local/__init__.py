"""The default verifier: retrieval, rules and an NLI model on the CPU."""

from sayso_verifiers.local.verifier import LocalVerifier

__all__ = ["LocalVerifier"]
