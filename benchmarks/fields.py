"""Accuracy and speed of the field verifiers: `python benchmarks/fields.py [--no-model]`.

Each data set is split by document. Errors were read on the "tuning" half only.
"""

import argparse
import hashlib
import json
import time
from pathlib import Path

from sayso.records import SupportInput, run_support_verifier
from sayso_verifiers.fields import FIELD_RULES_VERSION, ModelFieldJudge, RuleFieldJudge
from sayso_verifiers.nli import ModelChoice

SHARED = Path(__file__).resolve().parents[2] / "shared"


class Rules(RuleFieldJudge):
    id, version, method = "rules", FIELD_RULES_VERSION, "deterministic"


def read_rows(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def input_of(row):
    evidence = [{"id": str(n), "excerpt": text, "locator": "row"} for n, text in enumerate(row["evidence"])]
    named = {"candidateId": row["id"], "target": row["field"], "valueType": row["valueType"]}
    return SupportInput.from_dict({**named, "value": row["value"], "evidence": evidence})


def half_of(row):
    return "held out" if hashlib.sha256("\n".join(row["evidence"]).encode()).digest()[0] % 2 else "tuning"


def results_of(row, judges):
    return [judge.verify(input_of(row))["result"] for judge in judges]


def print_speed(rows):
    rules, inputs = Rules(), [input_of(row) for row in rows]
    started, cpu_started = time.perf_counter(), time.process_time()
    for each in inputs:
        run_support_verifier(rules, each)
    wall, cpu = time.perf_counter() - started, time.process_time() - cpu_started
    print(
        f"rules, cold, through the runner: {len(rows) / wall:.0f} fields a second, "
        f"{len(rows) / cpu:.0f} a CPU second"
    )


def print_accuracy(name, rows, judges):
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


def print_cases(cases, judges):
    right = 0
    for case in cases:
        said = set(results_of(case, judges)) - {"abstain"} or {"abstain"}
        right += said <= set(case["expect"]["result"])
    print(f"everyday cases: {right} of {len(cases)} right")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-model", action="store_true", help="measure the rules alone")
    arguments = parser.parse_args()
    if not SHARED.is_dir():
        print(f"Skipped: no benchmark data at {SHARED}")
        return
    sets = {
        name: read_rows(SHARED / "data" / f"{name}.jsonl") for name in ("fields-sroie", "fields-kleister-nda")
    }
    print_speed(sets["fields-sroie"])
    judges = [RuleFieldJudge()] + ([] if arguments.no_model else [ModelFieldJudge(ModelChoice().load())])
    for name, rows in sets.items():
        print_accuracy(name, rows, judges)
    print_cases(read_rows(SHARED / "cases" / "fields.jsonl"), judges)


if __name__ == "__main__":
    main()
