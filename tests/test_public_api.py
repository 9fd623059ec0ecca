"""Holds what `promised.py` lists. Additions pass; removals and incompatible changes fail."""

import asyncio
import inspect
import re
from functools import reduce
from importlib import import_module
from importlib.metadata import entry_points

import pytest
from starlette.testclient import TestClient
from typer.main import get_command
from typer.testing import CliRunner

import sayso
from sayso.cli.app import app
from sayso.fields import AlreadyDecidedError
from sayso.integrations import AnswerWithheldError
from sayso.server import Service, Settings, Verifiers, create_app
from sayso.store import NotFoundError, Store, StoreError, StoreUnavailableError
from tests.promised import COMMANDS, MCP_TOOLS, PYTHON, ROUTES, VERIFIERS
from tests.signatures import breaks

ENTRY = re.compile(r"(async )?([\w.]+)(?:\((.*)\)|: (.*))?")
NEEDS = {"langchain": "langchain", "openai_agents": "agents", "pydantic_ai": "pydantic_ai", "llm": "openai"}


def members(cls):
    fields = getattr(cls, "model_fields", None) or getattr(cls, "__dataclass_fields__", {})
    return {*dir(cls), *fields, *inspect.get_annotations(cls)}


@pytest.mark.parametrize("module", PYTHON)
def test_names_signatures_and_attributes(module):
    if needs := NEEDS.get(module.rpartition(".")[2]):
        pytest.importorskip(needs, reason=f"needs the extra that installs {needs}")
    imported = import_module(module)
    for entry in PYTHON[module]:
        is_async, name, signature, attributes = ENTRY.fullmatch(entry).groups()
        assert name.split(".")[0] in imported.__all__
        found = reduce(getattr, name.split("."), imported)
        if signature is not None:
            assert breaks(signature, found) == [], name
            assert inspect.iscoroutinefunction(found) == bool(is_async), name
        if attributes:
            assert set(attributes.split()) <= members(found), name


@pytest.mark.parametrize(
    ("now", "is_compatible"),
    [
        (lambda renamed, /, b, c=0, *, d=1, e=2, new=None: None, True),
        (lambda a, b=0, d=1, e=5: None, True),
        (lambda a, /, b, *, e=2: None, False),
        (lambda a, /, renamed, *, d=1, e=2: None, False),
        (lambda a, /, *, b, d=1, e=2: None, False),
        (lambda a, /, c=0, b=0, *, d=1, e=2: None, False),
        (lambda a, /, b, *, d=9, e=2: None, False),
        (lambda a, /, b, *, d=1, e: None, False),
        (lambda a, /, b, *, d=1, e=2, new: None, False),
    ],
)
def test_the_comparison_tells_an_addition_from_a_break(now, is_compatible):
    assert (breaks("a, /, b, *, d=1, e=...", now) == []) == is_compatible


def test_errors_share_a_base_and_those_about_input_are_value_errors():
    about_input = [sayso.InputError, AlreadyDecidedError, NotFoundError]
    others = [sayso.VerifierUnavailableError, AnswerWithheldError, StoreError]
    assert all(issubclass(error, sayso.SaysoError) for error in about_input + others)
    assert all(issubclass(error, ValueError) for error in about_input)
    assert issubclass(StoreUnavailableError, StoreError)


def test_verifier_names():
    assert {entry.name for entry in entry_points(group="sayso.verifiers")} >= VERIFIERS


@pytest.mark.parametrize("words", COMMANDS)
def test_commands_and_flags(words):
    command = reduce(lambda group, word: group.commands[word], words.split(), get_command(app))
    options = {flag: option for option in command.params for flag in option.opts if flag.startswith("-")}
    assert [flag for flag, option in options.items() if option.required] in ([], ["--upstream"])
    help_text = CliRunner().invoke(app, [*words.split(), "--help"]).stdout
    for entry in COMMANDS[words].split():
        flag, takes_value, values = entry.partition("=")
        assert options[flag].is_flag != bool(takes_value), flag
        if values == "...":
            assert options[flag].multiple, flag
        elif values:
            [choices] = re.findall(rf"^ +{flag} <(\S+)>", help_text, re.MULTILINE)
            assert set(values.split("|")) <= set(choices.split("|")), flag


def test_routes(tmp_path):
    with Store(tmp_path / "store.db") as store:
        service = create_app(Service(store, Verifiers(["recorded"]), Settings()))
        with TestClient(service, "http://localhost") as client:
            paths = client.get("/openapi.json").json()["paths"]
    for route, promised in ROUTES.items():
        method, path = route.split()
        query = [each for each in paths[path][method.lower()].get("parameters", []) if each["in"] == "query"]
        assert set(promised.split()) <= {each["name"] for each in query}, route
        assert not any(each["required"] for each in query), route


def test_mcp_tools(tmp_path):
    pytest.importorskip("mcp", reason="needs the extra mcp")
    from sayso.integrations.mcp import build_server

    with Store(tmp_path / "store.db") as store:
        server = build_server(verifier=None, field_verifiers=[], timeout_ms=1000, store=store)
        schemas = {tool.name: tool.input_schema for tool in asyncio.run(server.list_tools())}
    for name, promised in MCP_TOOLS.items():
        assert set(promised.replace("!", "").split()) <= schemas[name]["properties"].keys(), name
        assert set(schemas[name].get("required", [])) <= set(re.findall(r"(\w+)!", promised)), name


def test_the_docs_use_only_what_is_promised(pytestconfig):
    allowed = {*PYTHON, "sayso.__all__", "sayso.db", "sayso.llm", "sayso.verifiers"}  # A file, logger, group.
    # A span's attributes.
    allowed |= {"sayso.claims.supported", "sayso.report.id", "sayso.verifier.id", "sayso.verifier.version"}
    allowed |= {f"{module}.{ENTRY.match(entry)[2]}" for module in PYTHON for entry in PYTHON[module]}
    for page in [pytestconfig.rootpath / "README.md", *pytestconfig.rootpath.glob("docs/*.md")]:
        text = page.read_text("utf-8")
        used = set(re.findall(r"\bsayso(?:_verifiers)?(?:\.\w+)+", text))
        for module, names in re.findall(r"^from (sayso\S*) import (.*)", text, re.MULTILINE):
            used |= {f"{module}.{name}" for name in names.split(", ")}
        assert used <= allowed, page.name
