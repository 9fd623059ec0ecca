import os
import threading

import pytest

from sayso.api import registry
from tests.verifiers.llm.server import Server


@pytest.fixture
def server(monkeypatch):
    """A scripted server, which the SAYSO_LLM_ variables point at."""
    with Server() as running:
        threading.Thread(target=running.serve_forever, args=(0.005,), daemon=True).start()
        for name in [name for name in os.environ if name.startswith("SAYSO_LLM_")]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("SAYSO_LLM_BASE_URL", running.url)
        monkeypatch.setenv("SAYSO_LLM_MODEL", "scripted")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(registry, "_built", {})
        monkeypatch.setattr("sayso_verifiers.llm.endpoint._FIRST_PAUSE_SECONDS", 0.001)
        yield running
        running.closing.set()
        running.shutdown()
