"""Rows, a verifier that can stop its own process, and ways to run the command."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from typer.testing import CliRunner

from sayso.cli.app import app
from tests.store.samples import Literal

VERIFIER = "tests.batch.commands:Mortal"
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[2])}
FATAL = 25


class Mortal(Literal):
    """Given STOP_WITH, it sends that signal to its own process at row `FATAL`: once, if given STOP_MARK."""

    def check_claims(self, request):
        self._stop_at(request.evidence[-1].text)
        return super().check_claims(request)

    def verify(self, input):
        self._stop_at(input.evidence[0].excerpt)
        return super().verify(input)

    def _stop_at(self, evidence):
        name, mark = os.environ.get("STOP_WITH"), os.environ.get("STOP_MARK")
        if name and f"Order {FATAL} " in evidence and not (mark and os.path.exists(mark)):
            if mark:
                Path(mark).touch()
            if name == "CTRL_C":  # A terminal tells the command's whole process group.
                os.killpg(os.getsid(0), signal.SIGINT)
            else:
                os.kill(os.getpid(), signal.Signals[name])
            time.sleep(1)


def row(command, number):
    """Every third is contradicted."""
    evidence = f"Order {number} {'shipped' if number % 3 else 'is late'}."
    if command == "fields":
        return {"id": f"r{number}", "field": "state", "value": "shipped", "evidence": evidence}
    return {"id": f"r{number}", "answer": f"Order {number} shipped.", "evidence": [evidence]}


def json_lines(rows):
    return "".join(json.dumps(each) + "\n" for each in rows)


def write_batch(folder, command, count=40):
    """The eighth line is broken."""
    lines = [json.dumps(row(command, number)) for number in range(count)]
    lines[7] = "{broken"
    path = folder / "rows.jsonl"
    path.write_text("\n".join(lines))
    return path


def sayso(command, *arguments, input=None, verifier=VERIFIER):
    arguments = [command, "--verifier", verifier, *map(str, arguments)]
    return CliRunner().invoke(app, arguments, input=input, catch_exceptions=False)


def sayso_process(command, *arguments, **variables):
    line = [sys.executable, "-m", "sayso", command, "--verifier", VERIFIER, *map(str, arguments)]
    return subprocess.run(
        line,
        env=ENVIRONMENT | variables,
        capture_output=True,
        text=True,
        timeout=120,
        start_new_session=True,
        # A test run in the background ignores interrupts, and its children would too.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def findings(printed):
    """What each line says, without its times."""

    def of(line):
        if "verdict" in line:
            return line["id"], line["verdict"], line["self_evaluation"]["claim_checks"]
        if "error" in line:
            return line["line"], line["error"]
        return line["id"], [record["result"] for record in line["verifications"]], line["locations"]

    return [of(json.loads(line)) for line in printed.splitlines()]
