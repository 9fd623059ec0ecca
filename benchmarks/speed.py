"""Time and memory of `sayso check`, beside the baselines: `python -m benchmarks.speed [--no-baselines]`."""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import sayso
from benchmarks import data
from benchmarks.common import ROOT, SAYSO, Targets
from sayso.evaluation import in_fit_half

BASELINE = [ROOT / ".venv-baselines" / "bin" / "python", ROOT / "benchmarks" / "baselines.py"]
CHECK = [SAYSO, "check", "--json", "--fail-on", "never"]
RAGTRUTH = ("data/ragtruth-qa", "data/ragtruth-summary", "data/ragtruth-data2txt")
ANSWERS_A_TASK = 15
STARTS = 5


def whole_process(*command):
    """Wall seconds and peak memory in GB."""
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return time.perf_counter() - started, usage.ru_maxrss * 1024 / 1e9


def start_up(targets):
    demo = ROOT / "examples" / "transcript.json"
    for name, command, most in [
        ("first verdict, seconds", [*CHECK, demo], 3),
        ("first verdict with rules, seconds", [*CHECK, demo, "--verifier", "rules"], 0.7),
        ("--help, seconds", [SAYSO, "--help"], 0.3),
    ]:
        whole_process(*command)
        targets.at_most(name, statistics.median(whole_process(*command)[0] for _ in range(STARTS)), most)


def ragtruth_answers():
    for name in RAGTRUTH:
        rows = [row for row in data.rows(name) if not in_fit_half(row)]
        yield from random.Random(0).sample(rows, ANSWERS_A_TASK)


def against_baselines(targets, folder, with_baselines):
    lines = [json.dumps(row) + "\n" for row in ragtruth_answers()]
    answers, nothing = folder / "answers.jsonl", folder / "nothing.jsonl"
    answers.write_text("".join(lines))
    nothing.touch()
    seconds, memory = whole_process(*CHECK, answers)
    print(f"{len(lines)} RAGTruth answers: sayso {seconds:.1f} s", flush=True)
    targets.at_most("peak memory, GB", memory, 1.2)
    for baseline, least in [("encoder", 3), ("usual", 20)] if with_baselines else []:
        # The first run downloads, compiles and reads from disk, which Sayso's timed run did not have to.
        whole_process(*BASELINE, baseline, nothing)
        theirs, _ = whole_process(*BASELINE, baseline, answers)
        targets.at_least(
            f"times faster than the {baseline} baseline's {theirs:.0f} s", theirs / seconds, least
        )


def warm_latency(targets):
    turns, seconds = data.rows("data/agent-turns"), []
    sayso.check(answer="The shop is not open yet.", evidence=["We are closed."])
    for turn in turns:
        started = time.perf_counter()
        sayso.check(turn)
        seconds.append(time.perf_counter() - started)
    targets.at_most(f"{len(turns)} agent turns: median seconds", statistics.median(seconds), 0.3)
    targets.at_most("95th percentile", statistics.quantiles(seconds, n=20)[-1], 1.5)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-baselines", action="store_true", help="time Sayso alone")
    arguments, targets = parser.parse_args(), Targets()
    start_up(targets)
    if all(map(data.available, RAGTRUTH)):
        with tempfile.TemporaryDirectory() as folder:
            against_baselines(targets, Path(folder), not arguments.no_baselines)
    if data.available("data/agent-turns"):
        warm_latency(targets)
    sys.exit(targets.missed)


if __name__ == "__main__":
    main()
