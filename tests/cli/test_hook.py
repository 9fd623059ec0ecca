"""`sayso hook claude-code`."""

import json

import pytest
from typer.testing import CliRunner

from sayso.cli.app import app
from tests.formats.sessions.test_sessions import claude, entry
from tests.formats.traces.test_traces import lines
from tests.gate.scripted import Scripted, finding


def look_up(request):
    print("A verifier may print.")
    shown = " ".join(piece.text for piece in request.evidence)
    labels = {True: "direct_observation", False: "unsupported"}
    return {"claim_checks": [finding(c.id, labels[c.text.rstrip(".") in shown]) for c in request.claims]}


LITERAL, BROKEN = Scripted(look_up), Scripted(lambda request: 1 / 0)


@pytest.fixture
def stop(tmp_path):
    def run(log, *options, verifier="LITERAL", **request):
        (path := tmp_path / "session.jsonl").write_text(log if isinstance(log, str) else lines(log))
        request = {
            "hook_event_name": "Stop",
            "transcript_path": str(path),
            "stop_hook_active": False,
        } | request
        arguments = ["hook", "claude-code", "--verifier", f"tests.cli.test_hook:{verifier}", *options]
        result = CliRunner().invoke(app, arguments, input=json.dumps(request))
        return result.exit_code, json.loads(result.stdout or "{}")

    return run


def test_the_agent_is_sent_back_once_with_the_reason(stop):
    status, reply = stop(log := claude("All 9 tests pass."))
    assert (status, reply["decision"], "All 9 tests pass." in reply["reason"]) == (0, "block", True)
    again = [*log, entry("user", f"Stop hook feedback:\n{reply['reason']}", isMeta=True), log[-1]]
    assert stop(again, stop_hook_active=True) == (0, {})
    assert stop(again)[1]["decision"] == "block", "the feedback quotes the claim, and is no evidence for it"


def test_a_message_that_was_shown_or_is_absent_lets_the_agent_stop(stop):
    assert stop(claude("3 passed.")) == stop(claude()[:-1]) == (0, {})
    assert stop(claude("9 passed."), hook_event_name="PreToolUse") == (0, {})


def test_the_transcript_may_lag_behind_the_message(stop):
    unfinished = lines(claude("9 passed."))[:-9]
    assert stop(unfinished, last_assistant_message="3 passed.") == (0, {})
    assert stop(claude("3 passed."), last_assistant_message="9 passed.")[1]["decision"] == "block"


def test_a_subagents_own_log_is_checked(stop, tmp_path):
    log = [entry("user", "9 passed", isSidechain=True), entry("assistant", "9 passed.", isSidechain=True)]
    (own := tmp_path / "agent.jsonl").write_text(lines(log))
    _, reply = stop(claude("3 passed."), hook_event_name="SubagentStop", agent_transcript_path=str(own))
    assert reply["decision"] == "block"


def test_a_failed_verifier_or_a_lenient_setting_tells_the_person_only(stop):
    for status, reply in (stop(claude(), verifier="BROKEN"), stop(claude(), "--fail-on", "reject")):
        assert (status, list(reply)) == (0, ["systemMessage"])


def test_no_fault_gives_the_status_that_blocks(stop):
    assert stop(claude(), transcript_path="missing.jsonl") == stop(claude(), transcript_path=None) == (1, {})
    assert stop(claude(), verifier="MISSING") == stop(claude(), "--no-such-option") == (1, {})
    assert stop("") == stop("not JSON") == (1, {})
    for arguments in (["claude-code"], ["cursor"], []):
        assert CliRunner().invoke(app, ["hook", *arguments], input="not JSON").exit_code == 1
