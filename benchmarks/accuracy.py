"""Accuracy of `local` on rows that it was not fitted on: `python -m benchmarks.accuracy [--strict]`."""

import argparse
import sys
from statistics import mean

from benchmarks.common import PUBLIC_SETS, Targets
from training.score import Figures, score
from training.scored_sets import HELD_OUT
from training.sources import TRAINED_LANGUAGES

ROWS_A_PUBLIC_SET = 120
PASSED_AND_CAUGHT = {
    "turns from left-out domains": (("held-out", "workspace"), 0.75, 0.75),
    "turns from trained domains": (("other-tasks",), 0.85, 0.80),
    "cases of what was not shown": (("held-out-unshown",), 0.90, 0.95),
    "cases that take reading": (("held-out-unshown", "cases/jobs"), 0.85, 0.90),
    "six other languages": (tuple(f"languages/{each}" for each in TRAINED_LANGUAGES), 0.85, 0.85),
}


def compare(targets, scored):
    for title, (names, passed, caught) in PASSED_AND_CAUGHT.items():
        if all(name in scored for name in names):
            pooled = Figures([result for name in names for result in scored[name].results])
            targets.at_least(f"{title}: true passed", pooled.passed, passed)
            targets.at_least(f"{title}: faulty caught", pooled.caught, caught)
            targets.at_most(f"{title}: true rejected", pooled.true_rejected, 0.03)
    public = [scored.get(f"data/{name}") for name in PUBLIC_SETS]
    if all(public):
        targets.at_least("public sets: mean balanced accuracy", mean(each.balanced for each in public), 0.78)
        targets.at_most("public sets: true rejected", mean(each.true_rejected for each in public), 0.02)
    else:
        print(f"No means: their targets are for all {len(PUBLIC_SETS)} public sets.")
    targets.at_least("answers.jsonl: verdicts right", scored["cases/answers"].verdicts_right, 0.93)
    targets.at_most("answers.jsonl: false passed", scored["cases/answers"].missed.total(), 2)


def by_case(scored):
    """Each scenario's name says which of the answer and the evidence is in English."""
    results = [result for each in TRAINED_LANGUAGES for result in scored[f"languages/{each}"].results]
    for case in ("over-english", "native", "in-english"):
        print(f"{case}: {Figures([each for each in results if f'/{case}-' in each.turn.task])}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--limit", type=int, default=ROWS_A_PUBLIC_SET, help="rows from each public set")
    parser.add_argument("--strict", action="store_true", help="the targets do not bind this")
    arguments, targets = parser.parse_args(), Targets()
    scored = dict(score([*HELD_OUT, "cases/answers"], strict=arguments.strict))
    by_case(scored)
    public = [f"data/{name}" for name in PUBLIC_SETS]
    scored.update(score(public, strict=arguments.strict, limit=arguments.limit))
    compare(targets, scored)
    sys.exit(targets.missed and not arguments.strict)


if __name__ == "__main__":
    main()
