import json
import subprocess
import sys

import pytest
from rich.console import Console
from typer.testing import CliRunner

import sayso
from sayso.cli import options, progress, session
from sayso.cli.app import app
from sayso.cli.report_view import draw_report
from sayso.records import DEFAULT_SUPPORT_VERIFIER_TIMEOUT_MS
from tests.gate.scripted import Scripted, claim, finding, run_of

QUOTE = {"invocation_ref": "call_1", "excerpt": "shipped"}


def recorded(label, text="Order 81 has shipped.", **more):
    return run_of(claim(text=text), verifier_output={"claim_checks": [finding(label=label, **more)]})


def check(*arguments, rows=()):
    lines = "".join((row if isinstance(row, str) else json.dumps(row)) + "\n" for row in rows)
    arguments = ["check", "--verifier", "recorded", *map(str, arguments)]
    return CliRunner().invoke(app, arguments, input=lines, catch_exceptions=False)


@pytest.mark.parametrize(
    ("label", "statuses"),
    [("direct_observation", [0, 0, 0]), ("unsupported", [1, 0, 0]), ("contradicted", [1, 1, 0])],
)
def test_the_exit_status_follows_fail_on(label, statuses):
    flags = [[], ["--fail-on", "reject"], ["--fail-on", "never"]]
    assert [check("-", *flag, rows=[recorded(label)]).exit_code for flag in flags] == statuses


def test_bad_rows_stand_in_their_place_and_the_others_go_on(tmp_path):
    rows = [recorded("contradicted"), "{oops", {"answer": 1}, recorded("direct_observation")]
    result = check(tmp_path / "absent.json", "-", "--json", rows=rows)
    printed = [json.loads(line) for line in result.stdout.splitlines()]
    assert [row.get("verdict") or row["line"] for row in printed] == ["REJECT", 2, 3, "PASS"]
    assert printed[2] == {"line": 3, "error": "standard input, line 3: answer must be a string"}
    assert "absent.json: cannot be read" in result.stderr
    assert result.exit_code == 2


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--timeout-ms", "0"], "timeout"),
        (["--verifier", "nobody"], "no verifier 'nobody'"),
        (["--model", "folder"], "'model' does not apply"),
        (["--turns", "some"], "--turns"),
        (["--verifier", "tests.cli.test_check:UNAVAILABLE"], "no model here: pass --model"),
    ],
)
def test_bad_usage_is_status_2_with_a_message(flags, message):
    result = check("-", "--json", *flags, rows=[run_of(), run_of()])
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.count(message) == 1


def refuse():
    raise sayso.VerifierUnavailableError("no model here: pass --model")


UNAVAILABLE = Scripted(prepare=refuse)


def test_the_terminal_shows_claims_then_verdict_then_safe_answer():
    shown = check(
        "-", rows=[recorded("contradicted", "It was lost.", detail="not lost", evidence=[QUOTE])]
    ).stdout
    parts = ["It was lost.", "contradicted: not lost", 'call_1 /state  "shipped"', "Verdict: REJECT"]
    places = [shown.index(part) for part in [*parts, "contradicts a claim (c1)", "Safe answer", "withheld"]]
    assert places == sorted(places)


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_users_text_is_inert(flags):
    text = "[bold]Hi[/x] :smile: \x1b]0;title\x07\x9b2J\u202e"
    row = {**recorded("direct_observation", text, detail=f"{text}\nVerdict: REJECT"), "id": text}
    result = check("-", *flags, rows=[row, {text: 1}])
    assert "[bold]Hi[/x] :smile:" in result.stdout
    assert set(result.output).isdisjoint("\x1b\x07\x9b\u202e")
    assert "\nVerdict: REJECT" not in result.stdout


def test_a_report_with_only_facts_is_drawn():
    facts = [{"fact": "It is red.", "verification": "no_evidence"}]
    stored = {"id": "old", "verdict": "LOW_CONFID", "answer": "", "self_evaluation": {"facts_checked": facts}}
    console = Console(force_terminal=True, color_system=None)
    with console.capture() as shown:
        console.print(draw_report(sayso.Report.from_dict(stored)))
    assert "? It is red.\n    no_evidence" in shown.get()


def test_turns_and_structured_reach_the_reader():
    messages = [{"role": "assistant", "content": "Hello!"}] * 2
    for flags, verdicts in [(["--turns", "all"], ["PASS", "PASS"]), (["--structured"], ["LOW_CONFID"])]:
        lines = check("-", "--json", *flags, rows=[messages]).stdout.splitlines()
        assert [json.loads(line)["verdict"] for line in lines] == verdicts


def test_progress_goes_to_standard_error_when_that_is_a_terminal(tmp_path, monkeypatch, capsys):
    (tmp_path / "rows.jsonl").write_text("{}\n{}\n")
    monkeypatch.setattr(progress, "_SECONDS_BEFORE_BAR", -1)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    with session.open_session(as_json=True) as opened:
        for row in opened.rows([str(tmp_path / "rows.jsonl")]):
            opened.print_json(row.line)
    printed = capsys.readouterr()
    assert printed.out == "1\n2\n"
    assert "Rows done: 2" in printed.err


def test_a_noisy_hung_verifier_from_the_current_directory(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import time\n"
        "print('loading')\n"
        "class Mine:\n"
        "    id, version, method = 'mine', '1', 'model'\n"
        "    def check_claims(self, request): time.sleep(600)\n"
    )
    command = [sys.executable, "-P", "-m", "sayso", "check", "-", "--json", "--verifier", "mine:Mine"]
    done = subprocess.run(
        [*command, "--timeout-ms", "50"],
        input=json.dumps(run_of()),
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert json.loads(done.stdout)["self_evaluation"]["unchecked"][0]["reason"] == "timeout"
    assert (done.returncode, done.stderr.splitlines()[0]) == (1, "loading")


def test_version_and_default_timeout():
    assert CliRunner().invoke(app, ["--version"]).stdout == f"sayso {sayso.__version__}\n"
    assert options.DEFAULT_TIMEOUT_MS == DEFAULT_SUPPORT_VERIFIER_TIMEOUT_MS
