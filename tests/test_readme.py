import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_readme_example_runs():
    (code,) = re.findall(r"^```python\n(.*?)^```", PAGES[0].read_text("utf-8"), re.DOTALL | re.MULTILINE)
    assert "assert " in code
    exec(code, {})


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
