from tests.integrations.conftest import rewriter, verifier
from tests.verifiers.llm.conftest import server

__all__ = ["rewriter", "server", "verifier"]
