import sys

import pytest


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pydantic_ai", None)
    monkeypatch.delitem(sys.modules, "sayso.integrations.pydantic_ai", raising=False)
    with pytest.raises(ModuleNotFoundError, match=r"install '\.\[pydantic-ai\]'"):
        __import__("sayso.integrations.pydantic_ai")
