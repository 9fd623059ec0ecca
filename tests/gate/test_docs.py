import json
import re
from pathlib import Path

import pytest

import sayso
from sayso.gate import EXECUTOR_PROMPT, executor_schema
from tests.gate.scripted import Scripted

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", (DOCS / page).read_text("utf-8"), re.DOTALL | re.MULTILINE
    )


@pytest.mark.parametrize("page", ["gate.md", "streaming.md", "writing-a-verifier.md"])
def test_the_examples_run(page):
    code = "\n".join(blocks(page, "python"))
    assert "assert " in code
    exec(code, {})


def test_the_digest_recipe_holds_for_prose_too():
    run = {"question": "When?", "answer": "## Hours\n\n- Café opens at 9", "evidence": list("abcdefghijk")}
    exec(
        blocks("gate.md", "python")[1],
        {"run": run, "report": (report := sayso.check(run, verifier=Scripted()))},
    )
    assert len(report.verifications[0]["evidenceIds"]) == 12


def test_the_published_prompt_and_schema_are_the_codes():
    assert blocks("gate.md", "text") == [EXECUTOR_PROMPT]
    assert [json.loads(block) for block in blocks("gate.md", "json")] == [executor_schema()]
