import subprocess
import sys

import pytest

from sayso import InputError, VerifierUnavailableError
from sayso.api.registry import load_verifier, load_verifiers
from tests.gate.scripted import Scripted


class WithModel(Scripted):
    def __init__(self, model=None):
        super().__init__(model=model)


class Plain(Scripted):
    def __init__(self):
        super().__init__()


def broken_factory():
    raise OSError("no disk")


def test_a_verifier_is_built_once_for_each_set_of_options():
    assert load_verifier("recorded") is load_verifier("recorded", model=None)
    assert load_verifier(WithModel, model="a") is load_verifier(WithModel, model="a")
    assert load_verifier(WithModel, model="b").model == "b"


def test_an_option_goes_only_to_those_that_take_it_and_one_must():
    assert load_verifiers([Plain, WithModel], model="a")[1].model == "a"
    for spec in (Plain, Plain(), "recorded"):
        with pytest.raises(InputError, match="'model' does not apply"):
            load_verifier(spec, model="a")


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("recordid", "use llm, local, recorded, rules"),
        ("no_such_module:X", "there is no module"),
        ("json:Nothing", "json has no Nothing"),
        ("checks/mine.py:X", "module:attr"),
    ],
)
def test_a_verifier_that_cannot_be_found_is_named(spec, message, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    with pytest.raises(InputError, match=message):
        load_verifier(spec)


def test_a_factory_that_fails_says_why():
    with pytest.raises(VerifierUnavailableError, match="OSError: no disk"):
        load_verifier(broken_factory)


def test_importing_sayso_and_its_command_line_loads_no_machinery():
    code = "import sys, sayso, sayso.cli.app; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert {"sayso.gate", "sayso_verifiers", "numpy", "markdown_it"}.isdisjoint(loaded.split())
