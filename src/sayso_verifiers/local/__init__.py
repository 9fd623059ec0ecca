"""The default verifier: exact checks and a trained model on the CPU."""

from sayso_verifiers.local.verifier import LocalVerifier

__all__ = ["LocalVerifier"]
