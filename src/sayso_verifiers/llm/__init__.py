"""A judge behind an OpenAI-compatible endpoint, for answers and for fields."""

from sayso_verifiers.llm.verifier import LlmVerifier

__all__ = ["LlmVerifier"]
