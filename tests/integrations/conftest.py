import pytest

from tests.integrations.shop import Numbers, Rewriter


@pytest.fixture(autouse=True)
def no_telemetry(monkeypatch):
    for name in ("LANGSMITH_TRACING", "LANGCHAIN_TRACING_V2"):
        monkeypatch.setenv(name, "false")
    for name in ("OPENAI_AGENTS_DISABLE_TRACING", "OTEL_SDK_DISABLED"):
        monkeypatch.setenv(name, "true")


@pytest.fixture
def verifier():
    return Numbers()


@pytest.fixture
def rewriter():
    return Rewriter()


@pytest.fixture
def reports():
    return []


@pytest.fixture
def options(verifier, reports):
    return {"verifier": verifier, "on_report": reports.append}
