"""A program or script that follows the docs of 0.1.0 keeps working, but for the changelog's upgrade steps."""

import gzip
import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from sayso.cli.app import app
from tests.cli.test_fields import pdf
from tests.examples import ROOT, blocks, run_python
from tests.integrations.conftest import no_telemetry
from tests.server.conftest import connect, store
from tests.verifiers.llm.conftest import server
from tests.verifiers.llm.server import check, checks

__all__ = ["connect", "no_telemetry", "server", "store"]

RELEASE = Path(__file__).with_name("0.1.0")
_, *_PARTS = re.split(r"^## (\S+\.md)$", (RELEASE / "examples.md").read_text("utf-8"), flags=re.MULTILINE)
PAGES = dict(zip(_PARTS[::2], _PARTS[1::2], strict=True))

# For a page whose Python must change: the words of the changelog's step, and each edit that it calls for.
UPGRADES = {
    "claims.md": (
        "A claim is a whole sentence",
        {
            "self_evaluation.claim_checks": "self_evaluation.unchecked",
            '== "The fee is $25."': """== "I can't give advice, but the fee is $25.\"""",
            '["refusal", "question"]': '["question"]',
        },
    )
}

# These would not end, or name a machine that is not ours to call. Their arguments are only parsed.
ONLY_PARSED = re.compile(r"^serve|--cluster|://")


@pytest.mark.parametrize("page", [name for name, text in PAGES.items() if blocks(text, "python")])
def test_python(page, server, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    server.script = [checks(check(ref="1", excerpt="shipped on Monday"))]
    text = PAGES[page]
    if page in UPGRADES:
        step, edits = UPGRADES[page]
        assert step in (ROOT / "CHANGELOG.md").read_text("utf-8")
        for old, new in edits.items():
            text = text.replace(old, new)
    run_python(blocks(text, "python"))


def commands(page):
    """The arguments of each `sayso` in the page's scripts, with the file that its output goes to."""
    for line in "".join(blocks(PAGES[page], "sh")).splitlines():
        if found := re.search(r"(?:^|\| (?:time )?)sayso ([^>#]*)(?:> (\S+))?", line):
            yield found[1], found[2]


@pytest.fixture
def folder(monkeypatch, tmp_path):
    """The reader's own files, which the scripts take for granted."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", "examples")
    shutil.copy(RELEASE / "store.db", "sayso.db")
    shutil.copy("examples/fields/invoice.json", "invoice.json")
    row = {"id": "chat-81", "answer": "It shipped.", "evidence": ["It shipped."], "label": "supported"}
    files = dict.fromkeys(["chat.json", "logs/a.jsonl", "traces/a.json"], json.dumps(row))
    files |= dict.fromkeys(["answers.jsonl", "chats.jsonl", "labelled.jsonl", "rows.jsonl"], json.dumps(row))
    files |= {"answer.md": "It shipped.", "notes.txt": "It shipped.", "result.json": "{}"}
    files["ragas.csv"] = blocks(PAGES["files.md"], "csv")[0]
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    Path("chats.jsonl.gz").write_bytes(gzip.compress(json.dumps(row).encode()))
    Path("invoice.pdf").write_bytes(pdf([(50, 700, "Total 54.00")]))
    return json.dumps(row)


def parse(arguments):
    command, words = get_command(app), shlex.split(arguments)
    while hasattr(command, "commands"):
        command = command.commands[words.pop(0)]
    command.make_context("sayso", words)


@pytest.mark.parametrize("page", [name for name in PAGES if any(commands(name))])
def test_commands(page, folder, server):
    server.script = [checks()]
    for arguments, output in commands(page):
        if ONLY_PARSED.search(arguments):
            parse(arguments)
            continue
        result = CliRunner().invoke(app, arguments, input=folder, catch_exceptions=False)
        # 1 is a verdict below PASS, and 2 is a refusal.
        assert result.exit_code in (0, 1), (arguments, result.output)
        assert result.output.strip(), arguments
        if output:
            Path(output).write_text(result.stdout)


def test_labelled_rows():
    for rows in blocks(PAGES["evaluation.md"], "json"):
        result = CliRunner().invoke(app, "eval - --verifier rules --json", input=rows, catch_exceptions=False)
        assert result.exit_code == 0, result.output


def test_the_request_to_the_service(connect):
    path, body = re.search(r"curl -i localhost:8000(\S+) --json '(.*)'", PAGES["service.md"]).groups()
    assert connect("rules").post(path, json=json.loads(body)).json()["verdict"] == "PASS"
