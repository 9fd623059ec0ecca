"""The fixtures come from scripts/make_format_fixtures.py."""

import copy
import json
import random
from pathlib import Path

import pytest
from typer.testing import CliRunner

import sayso
from sayso.cli.app import app
from sayso.formats import is_list_of_runs, read_runs
from sayso.gate.retry import build_retry_context

FIXTURES = {path.stem: path for path in sorted(Path(__file__).with_name("fixtures").glob("*.json"))}
each_fixture = pytest.mark.parametrize("name", FIXTURES)


def load(name):
    return json.loads(FIXTURES[name].read_text("utf-8"))


def checks(name):
    found = sayso.check(load(name), verifier="rules").self_evaluation.claim_checks
    if name.endswith(".contexts"):  # Its results are documents, which have other ids.
        return [(check.claim_text, check.verification, check.span) for check in found]
    return found


@each_fixture
def test_one_conversation_gets_the_same_claim_checks(name):
    expected = checks("openai-chat")
    assert [check.verification for check in expected] == ["contradicted"]
    assert any("$40" in piece.text for piece in read_runs(load(name))[0].evidence)
    if name.endswith(".contexts"):
        expected = [(check.claim_text, check.verification, check.span) for check in expected]
    assert checks(name) == expected


@each_fixture
def test_reasoning_drafts_artifacts_and_gold_are_no_evidence(name):
    [run] = read_runs(load(name))
    assert run.question == "Where is order 81, and can I have another lamp?"
    assert not any("9 lamps" in piece.text for piece in run.evidence)
    assert not any("cannot read" in note for note in run.notes)
    if not name.startswith(("ragas", "deepeval")):
        assert run.evidence[0].text == "You work for a lamp shop. Returns are free."


@each_fixture
def test_naming_the_format_changes_nothing(name):
    assert read_runs(load(name), format=name.partition(".")[0]) == read_runs(load(name))


@each_fixture
def test_an_array_of_conversations_is_told_from_one_conversation(name):
    assert not is_list_of_runs(load(name))
    assert is_list_of_runs([load(name), load(name)])


@pytest.mark.parametrize("name", [name for name in FIXTURES if "." not in name or "multi" in name])
def test_our_feedback_as_a_users_message_is_neither_evidence_nor_the_question(name):
    report = sayso.check(load(name), verifier="rules")
    feedback = build_retry_context(report.self_evaluation).text
    escaped = json.dumps(feedback)[1:-1]
    if name == "otel":  # Its messages are JSON inside a string.
        escaped = json.dumps(escaped)[1:-1]
    [run] = read_runs(json.loads(FIXTURES[name].read_text("utf-8").replace(report.question, escaped)))
    assert "9 lamps" in feedback
    assert run.question is None
    assert not any("9 lamps" in piece.text for piece in run.evidence)


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


@each_fixture
def test_a_damaged_log_is_read_or_refused_with_a_message(name):
    chance, original, read = random.Random(name), load(name), 0
    for _ in range(60):
        damaged = copy.deepcopy(original)
        for holder, key in chance.sample(list(places(damaged)), 2):
            holder[key] = chance.choice([None, 7, -1, True, "", "x", [], [3], [{}], {}, {"type": []}])
        try:
            read += bool(read_runs(damaged, turns="all"))
        except sayso.InputError as error:
            assert str(error)
    assert read


def test_the_command_reads_every_format_and_takes_an_override():
    def run(*arguments):
        return CliRunner().invoke(app, ["check", "--json", "--verifier", "rules", *map(str, arguments)])

    lines = run(*FIXTURES.values()).stdout.splitlines()
    assert [json.loads(line)["verdict"] for line in lines] == ["REJECT"] * len(FIXTURES)
    wrong = run("--format", "gemini", FIXTURES["openai-chat"])
    assert (wrong.exit_code, "messages[0].parts is missing" in wrong.stdout) == (2, True)
    unknown = run("--format", "yaml", FIXTURES["openai-chat"])
    assert (unknown.exit_code, unknown.stdout, "use sayso, ragas" in unknown.stderr) == (2, "", True)
