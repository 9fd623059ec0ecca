"""The field verifiers: `python -m benchmarks.fields [--model FOLDER] [--limit N] [SET...]`.

A true value is right if a verifier supports it and none contradicts it, and a wrong one if none supports it.
Receipts and contracts are scored on the half that is not trained on.
"""

import argparse
import random
import sys
import time

from benchmarks import data
from benchmarks.common import ROOT, Targets
from sayso.api.fields import DEFAULT_FIELD_VERIFIERS, load_field_verifiers
from sayso.records import run_support_verifier
from sayso_verifiers.rules import RulesVerifier
from training.field_files import NOT_GIVEN, PUBLIC, Field, public_documents, read_documents

SETS = ("speed", "cases", "development", "held-out", *PUBLIC)
BALANCED_ACCURACY = {"receipts": 0.97, "contracts": 0.95}
NEW_KINDS = 0.9


def values_of(name, limit):
    """(input, whether it is true), from whole documents up to the limit."""
    if name in PUBLIC:
        documents = list(public_documents(name, fit=False))
    else:
        documents = list(read_documents(ROOT / "training" / name / "fields" / "documents.txt"))
    random.Random(name).shuffle(documents)
    values = [
        (field.input(value, document.text), at == 0)
        for document in documents
        for field in document.fields
        for at, value in enumerate([field.value, *field.wrong])
        if value is not NOT_GIVEN
    ]
    return values[:limit]


def results_of(given, verifiers):
    return [verifier.verify(given)["result"] for verifier in verifiers]


def is_right(results, is_true):
    return "supported" in results and "contradicted" not in results if is_true else "supported" not in results


def measure_speed(targets):
    rules, values = RulesVerifier(), values_of("receipts", None)
    started = time.perf_counter()
    for given, _ in values:
        run_support_verifier(rules, given)
    speed = len(values) / (time.perf_counter() - started)
    targets.at_least("rules, cold, through the runner: receipt fields a second", speed, 500)


def measure_accuracy(targets, name, verifiers, arguments):
    judged = [
        (given, truth, results_of(given, verifiers)) for given, truth in values_of(name, arguments.limit)
    ]
    true, wrong = (
        [is_right(said, side) for _, truth, said in judged if truth == side] for side in (True, False)
    )
    rates = sum(true) / len(true), sum(wrong) / len(wrong)
    sure = [
        (said[0] == "supported") == truth
        for _, truth, said in judged
        if said[0] in ("supported", "contradicted")
    ]
    print(
        f"{name}: {len(judged)} values, true supported {rates[0]:.3f}, wrong not supported {rates[1]:.3f}; "
        f"rules alone support or contradict {len(sure)}, {sure.count(False)} of them wrongly"
    )
    for given, truth, said in judged if arguments.errors and name == "development" else ():
        if not is_right(said, truth):
            print(f"  {'true' if truth else 'wrong'}: {given.target} = {given.value!r}: {', '.join(said)}")
    if name in BALANCED_ACCURACY:
        targets.at_least(f"{name}: balanced accuracy", sum(rates) / 2, BALANCED_ACCURACY[name])
    elif name == "held-out":
        targets.at_least("new kinds of document: true values supported", rates[0], NEW_KINDS)
        targets.at_least("new kinds of document: wrong values not supported", rates[1], NEW_KINDS)


def measure_cases(targets, verifiers):
    cases = [case for name in ("fields", "field-layouts") for case in data.rows(f"cases/{name}")]
    right = 0
    for case in cases:
        given = Field(case["field"], None, [], case["valueType"]).input(
            case["value"], "\n".join(case["evidence"])
        )
        said = set(results_of(given, verifiers)) - {"abstain"} or {"abstain"}
        if said <= set(case["expect"]["result"]):
            right += 1
        else:
            print(f"  {case['id']} {case['kind']}: {', '.join(sorted(said))}")
    targets.at_least(f"everyday cases right, of {len(cases)}", right / len(cases), 1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", metavar="SET", help=f"any of {', '.join(SETS)}")
    parser.add_argument("--model", metavar="FOLDER", help="an adapter to use in place of the default")
    parser.add_argument("--limit", type=int, metavar="N", help="score at most N values of each set")
    parser.add_argument("--no-model", action="store_true", help="measure the rules alone")
    parser.add_argument("--errors", action="store_true", help="list the development set's errors")
    arguments = parser.parse_args()
    if unknown := set(arguments.sets) - set(SETS):
        parser.error(f"there is no set {unknown.pop()!r}")
    names = DEFAULT_FIELD_VERIFIERS[:1] if arguments.no_model else DEFAULT_FIELD_VERIFIERS
    targets, verifiers = Targets(), load_field_verifiers(names, model=arguments.model)
    for name in arguments.sets or SETS:
        public = PUBLIC.get("receipts" if name == "speed" else name)
        if public and not data.available(f"data/{public}"):
            continue
        if name == "speed":
            measure_speed(targets)
        elif name == "cases":
            measure_cases(targets, verifiers)
        else:
            measure_accuracy(targets, name, verifiers, arguments)
    sys.exit(targets.missed)


if __name__ == "__main__":
    main()
