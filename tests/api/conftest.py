from tests.integrations.conftest import rewriter, verifier
from tests.llm.conftest import server

__all__ = ["rewriter", "server", "verifier"]
