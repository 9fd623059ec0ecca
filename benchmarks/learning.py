"""Observing, calibrating and tuning: `python -m benchmarks.learning [observe|calibrate|tune] [--limit N]`."""

import argparse
import hashlib
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import data
from benchmarks.common import SAYSO, Targets
from sayso.integrations import flush, observed
from sayso.integrations._hook import Draft, Hook
from sayso.store.reports import run_to_dict

CLAIMS_LABELLED = 300


def sayso(*arguments):
    done = subprocess.run([SAYSO, *map(str, arguments), "--json"], stdout=subprocess.PIPE)
    if done.returncode:
        sys.exit(f"sayso {arguments[0]} failed")
    return json.loads(done.stdout.splitlines()[0])


def observe(targets, folder, arguments):
    """The time for which the agent is held up, while earlier answers are being checked."""
    if not data.available("data/transcripts-retail"):
        return
    hook = Hook("openai-chat", True, lambda report: None, {"store": folder / "observed.db"})
    waits = []
    for row in data.rows("data/transcripts-retail")[: arguments.limit or 100]:
        draft, began = Draft(row["messages"], row["messages"][-1]["content"]), time.perf_counter()
        hook.check(draft)
        waits.append(1000 * (time.perf_counter() - began))
        time.sleep(0.1)
    flush()
    print(observed(), f"median {statistics.median(waits):.2f} ms")
    targets.at_most("observing: ms added to a run, 95th percentile", statistics.quantiles(waits, n=20)[-1], 5)


def calibrate(targets, folder, arguments):
    limit = ["--limit", arguments.limit] if arguments.limit else []
    for name in arguments.sets:
        if not data.available(f"data/{name}"):
            continue
        rows, file = data.path(f"data/{name}"), folder / f"{name}.json"
        made = sayso("calibrate", rows, "--split", "fit", "--catch", 0.9, "-o", file, *limit)
        found = sayso("eval", rows, "--split", "held-out", "--calibration", file, *limit)["labelled"]
        print(
            f"{name}: threshold {made['threshold']:.4f} from {made['faulty']['rows']} faulty rows; "
            f"{found['true_passed']:.3f} of the other half's true rows pass"
        )
        targets.at_least(f"{name}: caught, of {found['faulty']['rows']}", found["faulty_caught"], 0.87)


def tune(targets, folder, arguments):
    """Whole tasks are labelled until they have 300 claims, and the domain's other tasks are scored."""
    from training.sources import TRAINED_TRANSCRIPTS, transcripts

    if arguments.domain in TRAINED_TRANSCRIPTS:
        sys.exit(f"The model was trained on {arguments.domain}.")
    if not data.available(f"data/transcripts-{arguments.domain}"):
        return
    labelled, others, claims = [], [], 0
    for turn in sorted(
        transcripts(arguments.domain), key=lambda each: hashlib.sha256(each.task.encode()).digest()
    ):
        rows = list(rows_of(turn))
        if claims < CLAIMS_LABELLED:
            labelled += rows
            claims += sum(len(row["claim_labels"]) for row in rows)
        elif turn.task != labelled[-1]["task"]:
            others += rows
    for name, rows in (("labelled", labelled), ("others", others)):
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))

    def errors(*options):
        limit = ["--limit", arguments.limit] if arguments.limit else []
        found = sayso("eval", folder / "others.jsonl", *limit, *options)["claims"]
        print(found)
        return (
            found["true"]["claims"]
            - found["true"]["passed"]
            + found["faulty"]["claims"]
            - found["faulty"]["flagged"]
        )

    before, began = errors(), time.monotonic()
    epochs = ["--epochs", arguments.epochs] if arguments.epochs else []
    print(sayso("tune", folder / "labelled.jsonl", "-o", folder / "tuned", *epochs))
    targets.at_most(
        f"{arguments.domain}: minutes to tune on {claims} claims", (time.monotonic() - began) / 60, 15
    )
    after = errors("--model", folder / "tuned")
    targets.at_least(
        f"{arguments.domain}: share of errors gone, {before} to {after}", 1 - after / max(before, 1), 0.25
    )


def rows_of(turn):
    """The turn with a label on each sentence, and each twin with a label on the sentence that it changes."""
    from training.marked import TRUE

    def row(run, spans):
        labels = [
            {"label": "supported" if label in TRUE else "unsupported", "span": {"start": start, "end": end}}
            for start, end, label in spans
        ]
        return {"task": turn.task, "queue": "random", "claim_labels": labels, "run": run_to_dict(run)}

    if turn.marks:
        yield row(turn.run, [(mark.start, mark.end, mark.label) for mark in turn.marks])
    for twin in (twin for mark in turn.marks for twin in mark.twins):
        yield row(twin.applied(turn.run), [(twin.start, twin.start + len(twin.text), twin.label)])


def main():
    parts = {each.__name__: each for each in (observe, calibrate, tune)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=parts, help="by default, all")
    parser.add_argument("--limit", type=int, help="the most rows to observe, calibrate on or score")
    parser.add_argument(
        "--sets", nargs="+", default=["wice", "factcheck-gpt", "infotabs"], help="to calibrate on"
    )
    parser.add_argument("--domain", default="workspace", help="to tune on")
    parser.add_argument("--epochs", type=int)
    arguments, targets = parser.parse_args(), Targets()
    with tempfile.TemporaryDirectory() as folder:
        for name in [arguments.part] if arguments.part else parts:
            parts[name](targets, Path(folder), arguments)
    sys.exit(targets.missed)


if __name__ == "__main__":
    main()
