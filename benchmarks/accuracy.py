"""Accuracy of `local` on rows that it was not fitted on: `python -m benchmarks.accuracy [--limit N]`."""

import argparse
import json
import statistics
import subprocess
import sys

from benchmarks import data
from benchmarks.common import PUBLIC_SETS, SAYSO, Targets

CASES = (data.path("cases/answers"), data.path("cases/held-out"))


def evaluate(path, *options):
    printed = subprocess.run([SAYSO, "eval", path, "--json", *options], stdout=subprocess.PIPE, check=True)
    return json.loads(printed.stdout.splitlines()[0])


def held_out(name, *options):
    result = evaluate(data.path(f"data/{name}"), "--split", "held-out", *options)
    figures = result["labelled"]
    low, high = figures["interval"]
    print(
        f"{name:18} {result['rows']:4} rows  passed {figures['true_passed']:.3f}  "
        f"caught {figures['faulty_caught']:.3f}  balanced {figures['balanced_accuracy']:.3f} "
        f"({low:.2f} to {high:.2f})  true rejected {figures['true_rejected']:.3f}  "
        f"F1 {figures['f1']:.2f} (flag all {figures['f1_flag_everything']:.2f})  "
        f"abstained {result['abstentions']['rows']}",
        flush=True,
    )
    return figures


def measure(targets, limit, *options):
    sets = [held_out(name, *limit, *options) for name in PUBLIC_SETS if data.available(f"data/{name}")]
    if data.available("data/agent-turns"):
        turns = held_out("agent-turns", *options)
        targets.at_least("agent turns: true passed", turns["true_passed"], 0.75)
        targets.at_least("agent turns: faulty caught", turns["faulty_caught"], 0.80)
    if len(sets) < len(PUBLIC_SETS):
        print(f"No means: their targets are for all {len(PUBLIC_SETS)} public sets.")
    else:
        targets.at_least(
            "mean balanced accuracy", statistics.mean(s["balanced_accuracy"] for s in sets), 0.75
        )
        targets.at_most(
            "mean share of true rows rejected", statistics.mean(s["true_rejected"] for s in sets), 0.05
        )
    for path in CASES:
        cases = evaluate(path, *options)["cases"]
        targets.at_least(f"{path.name}: verdicts right, of {cases['rows']}", cases["share_right"], 0.90)
        targets.at_least(
            f"{path.name}: labels right, of {cases['labels']}", cases["share_labels_right"], 0.75
        )
        targets.at_most(f"{path.name}: false passed, of {cases['false_rows']}", cases["false_passed"], 2)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--limit", help="the most rows from each public set")
    parser.add_argument("--only", choices=["default", "strict"], help="measure one setting")
    arguments = parser.parse_args()
    limit, targets = ["--limit", arguments.limit] if arguments.limit else [], Targets()
    if arguments.only != "strict":
        measure(targets, limit)
    if arguments.only != "default":
        print("\nWith --strict, which the targets do not bind:")
        measure(Targets(), limit, "--strict")
    sys.exit(targets.missed)


if __name__ == "__main__":
    main()
