"""Accuracy and speed of the field verifiers: `python -m benchmarks.fields [--no-model]`.

Each data set is split by document. Errors were read on the "tuning" half only.
"""

import argparse
import hashlib
import sys
import time

from benchmarks.common import SHARED, Targets, read_rows
from sayso.records import SupportInput, run_support_verifier
from sayso_verifiers.fields import ModelFieldJudge, RuleFieldJudge
from sayso_verifiers.model import ModelChoice

ACCURACY_TARGETS = {"fields-sroie": 0.95, "fields-kleister-nda": 0.92}


class Rules(RuleFieldJudge):
    id, version, method = "rules", "1", "deterministic"


def input_of(row):
    evidence = [{"id": str(n), "excerpt": text, "locator": "row"} for n, text in enumerate(row["evidence"])]
    named = {"candidateId": row["id"], "target": row["field"], "valueType": row["valueType"]}
    return SupportInput.from_dict({**named, "value": row["value"], "evidence": evidence})


def half_of(row):
    return "held out" if hashlib.sha256("\n".join(row["evidence"]).encode()).digest()[0] % 2 else "tuning"


def results_of(row, judges):
    return [judge.verify(input_of(row))["result"] for judge in judges]


def measure_speed(targets, rows):
    rules, inputs = Rules(), [input_of(row) for row in rows]
    started = time.perf_counter()
    for each in inputs:
        run_support_verifier(rules, each)
    speed = len(rows) / (time.perf_counter() - started)
    targets.at_least("rules, cold, through the runner: receipt fields a second", speed, 500)


def measure_accuracy(targets, name, rows, judges):
    for half in ("tuning", "held out"):
        judged = [
            (row["label"] == "supported", results_of(row, judges)) for row in rows if half_of(row) == half
        ]
        for label, count in [("rules", 1), ("rules and model", 2)][: len(judges)]:
            passed = ["supported" in results[:count] for is_true, results in judged if is_true]
            caught = ["supported" not in results[:count] for is_true, results in judged if not is_true]
            rates = sum(passed) / len(passed), sum(caught) / len(caught)
            print(
                f"{name:20} {half:9} {label:16} {len(judged):4} rows  true passed {rates[0]:.3f}  "
                f"wrong caught {rates[1]:.3f}  balanced accuracy {sum(rates) / 2:.3f}"
            )
    targets.at_least(f"{name}: held-out balanced accuracy", sum(rates) / 2, ACCURACY_TARGETS[name])


def measure_cases(targets, cases, judges):
    right = 0
    for case in cases:
        said = set(results_of(case, judges)) - {"abstain"} or {"abstain"}
        right += said <= set(case["expect"]["result"])
    targets.at_least(f"everyday cases right, of {len(cases)}", right / len(cases), 0.9)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-model", action="store_true", help="measure the rules alone")
    arguments = parser.parse_args()
    targets, sets = (
        Targets(),
        {name: read_rows(SHARED / "data" / f"{name}.jsonl") for name in ACCURACY_TARGETS},
    )
    measure_speed(targets, sets["fields-sroie"])
    judges = [RuleFieldJudge()] + ([] if arguments.no_model else [ModelFieldJudge(ModelChoice().load())])
    for name, rows in sets.items():
        measure_accuracy(targets, name, rows, judges)
    measure_cases(targets, read_rows(SHARED / "cases" / "fields.jsonl"), judges)
    sys.exit(targets.missed)


if __name__ == "__main__":
    main()
