import json
import re
import subprocess
import sys

import pytest

from tests.examples import ROOT, blocks, run_python
from tests.integrations.conftest import no_telemetry
from tests.verifiers.llm.conftest import server
from tests.verifiers.llm.server import check, checks

__all__ = ["no_telemetry", "server"]

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|(?<!\[)`[^`\n]*`(?!\])", "", page.read_text("utf-8"), flags=re.DOTALL)
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"
