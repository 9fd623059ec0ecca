import asyncio
import json
import re
import shlex
import subprocess
import sys
from types import ModuleType

import pytest
from typer.main import get_command

from sayso.cli.app import app
from sayso.formats.traces import registry
from tests.examples import ROOT, blocks, run_python
from tests.integrations.conftest import no_telemetry
from tests.runs import case_of
from tests.verifiers.llm.conftest import server
from tests.verifiers.llm.server import check, checks

__all__ = ["no_telemetry", "server"]

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
CONTRIBUTING = ROOT / "CONTRIBUTING.md"
DRAFTS = ["The lamp costs $45.", "The lamp costs $40."]


def checked_examples(page):
    """Those up to the last that asserts something. What follows may need the reader's own files."""
    examples = blocks(page.read_text("utf-8"), "python")
    while examples and "assert " not in examples[-1]:
        examples.pop()
    return examples


@pytest.mark.parametrize("page", list(filter(checked_examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    run_python(checked_examples(page))


def example_with(words, page):
    [example] = [each for each in blocks(page.read_text("utf-8"), "python") if words in each]
    return example


def ask(name, model, tool):
    """Call one of the hooks' examples. Its model's first draft is false."""
    function = run_python([example_with(f"def {name}(", ROOT / "docs/guard.md")])[name]
    return function(model, [tool], "What does the lamp cost?")


def get_price():
    """Look up the lamp's price."""
    return {"item": "lamp", "price": 40}


def test_the_pydantic_ai_example_guards():
    ai = pytest.importorskip("pydantic_ai")
    from pydantic_ai.models.function import FunctionModel

    script = iter([ai.ToolCallPart("get_price"), *map(ai.TextPart, DRAFTS)])
    model = FunctionModel(lambda *_: ai.ModelResponse([next(script)]))
    with asyncio.Runner() as runner:
        runner.get_loop()  # run_sync would otherwise leave a loop of its own open.
        assert ask("ask_pydantic_ai", model, get_price) == DRAFTS[-1]


def test_the_langchain_example_guards():
    pytest.importorskip("langchain")
    from langchain_core.language_models import GenericFakeChatModel
    from langchain_core.messages import AIMessage

    class Scripted(GenericFakeChatModel):
        def bind_tools(self, tools, **settings):
            return self

    call = AIMessage("", tool_calls=[{"name": "get_price", "args": {}, "id": "call_1"}])
    assert ask("ask_langchain", Scripted(messages=iter([call, *DRAFTS])), get_price) == DRAFTS[-1]


def test_the_agents_sdk_example_guards():
    agents = pytest.importorskip("agents")
    from agents.testing import ScriptedModel, assistant_message, function_call

    call = function_call("get_price", {}, call_id="call_1")
    model = ScriptedModel([[call], *([assistant_message(draft)] for draft in DRAFTS)])
    assert asyncio.run(ask("ask_agents_sdk", model, agents.function_tool(get_price))) == DRAFTS[-1]


def test_the_contributed_check_meets_its_cases():
    quotes = run_python([example_with("def check(", CONTRIBUTING)])["check"]
    cases = eval(f"{{{example_with('No refunds', CONTRIBUTING)}}}")["quotes"]
    notes = [[working.note for working in quotes(case_of(claim, evidence))] for claim, evidence, _ in cases]
    assert notes == [[note] if note else [] for *_, note in cases]


def test_the_contributed_format_passes_its_test(monkeypatch):
    acme = ModuleType("acme")
    exec(example_with("def read_spans(", CONTRIBUTING), vars(acme))
    for name in ("_ENVELOPES", "_CONVENTIONS"):
        monkeypatch.setattr(registry, name, [*getattr(registry, name), acme])
    run_python([example_with("def test_", CONTRIBUTING)])["test_the_answer_and_a_failed_call_are_read"]()


def commands():
    for page in PAGES:
        script = "".join(blocks(page.read_text("utf-8"), "sh"))
        yield from re.findall(r"^sayso ([^>#&\n]*)", script, re.MULTILINE)


@pytest.mark.parametrize("arguments", sorted(set(commands())))
def test_the_commands_parse(arguments):
    command, words = get_command(app), shlex.split(arguments)
    while hasattr(command, "commands"):
        command = command.commands[words.pop(0)]
    assert command.make_context("sayso", words).params


def test_the_judges_example_runs(server):
    server.script = [checks(check(ref="1", excerpt="shipped on Monday"))]
    examples = (each for page in PAGES for each in blocks(page.read_text("utf-8"), "python"))
    assert run_python([each for each in examples if 'verifier="llm"' in each])["report"].verdict == "PASS"


def test_the_demo_has_a_true_an_invented_and_a_contradicted_claim():
    command = [sys.executable, "-m", "sayso", "check", "examples/transcript.json", "--json"]
    finished = subprocess.run(command, cwd=ROOT, capture_output=True)
    checks = json.loads(finished.stdout)["self_evaluation"]["claim_checks"]
    assert [check["verification"] for check in checks] == [
        "direct_observation",
        "unsupported",
        "contradicted",
    ]
    assert finished.returncode == 1


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, CONTRIBUTING, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|(?<!\[)`[^`\n]*`(?!\])", "", page.read_text("utf-8"), flags=re.DOTALL)
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"
