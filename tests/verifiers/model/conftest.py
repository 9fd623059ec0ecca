import pytest

from tests.verifiers.model.checkpoints import write_tiny_adapter, write_tiny_deberta


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SAYSO_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.delenv("SAYSO_MODEL", raising=False)
    monkeypatch.delenv("SAYSO_PRECISION", raising=False)
    return tmp_path / "cache"


@pytest.fixture
def folder(tmp_path, cache):
    """A tiny checkpoint, with a cache of its own."""
    return write_tiny_deberta(tmp_path / "model")


@pytest.fixture
def adapted(folder):
    """The same, with a random adapter of its own."""
    return write_tiny_adapter(folder)
