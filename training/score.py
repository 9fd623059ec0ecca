"""Scores an adapter, through the whole gate: `python -m training.score [SET...] [--model FOLDER]`."""

import argparse
import json
from collections import Counter
from dataclasses import astuple
from statistics import mean

import sayso
from sayso_verifiers.local import LocalVerifier
from sayso_verifiers.model import Judgement, ModelChoice
from training import scored_sets
from training.rows import BUILD

_THRESHOLDS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8)


def remember_judgements(verifier: LocalVerifier, kept: dict, asked: dict) -> None:
    """Keep the model's readings, so that a change to labels or thresholds is scored without them."""
    model = verifier.judge.model
    judge = model.judge

    def remembered(pairs):
        new = [pair for pair in pairs if repr(pair) not in kept]
        kept.update((repr(pair), astuple(judgement)) for pair, judgement in zip(new, judge(new), strict=True))
        judgements = [Judgement(*kept[repr(pair)]) for pair in pairs]
        for pair, judgement in zip(pairs, judgements, strict=True):
            asked.setdefault(pair.hypothesis, (pair, judgement))
        return judgements

    model.judge = remembered


def lowest_score(report: dict) -> float:
    if report["self_evaluation"]["unchecked"] or report["self_evaluation"]["gatekeeper_result"]["failures"]:
        return 0.0
    return min((record.get("score", 1.0) for record in report["verifications"]), default=1.0)


def score(name: str, verifier: LocalVerifier, asked: dict, limit: int | None) -> None:
    results = []
    with (BUILD / f"turns-{name.replace('/', '-')}.jsonl").open("w", encoding="utf-8") as readings:
        for turn in scored_sets.turns(name, limit):
            asked.clear()
            report = sayso.check(turn.run, verifier=verifier, timeout_ms=600_000).to_dict()
            results.append((turn, report["verdict"], lowest_score(report)))
            if name in scored_sets.DEVELOPMENT:
                read = [[*pair.texts, astuple(judgement)] for pair, judgement in asked.values()]
                row = {
                    "task": turn.task,
                    "true": turn.is_true,
                    "kind": turn.kind,
                    "report": report,
                    "read": read,
                }
                print(json.dumps(row), file=readings)
    if not results:
        return
    true, faulty = ([each for each in results if each[0].is_true is side] for side in (True, False))
    passed, caught = mean(each[1] == "PASS" for each in true), mean(each[1] != "PASS" for each in faulty)
    print(
        f"{name}: {len(true)} true, {len(faulty)} faulty: passed {passed:.3f}, caught {caught:.3f}, "
        f"balanced {(passed + caught) / 2:.3f}, "
        f"true rejected {mean(each[1] == 'REJECT' for each in true):.3f}, "
        f"faulty rejected {mean(each[1] == 'REJECT' for each in faulty):.3f}"
    )
    if results[0][0].verdicts:
        right = mean(verdict in turn.verdicts for turn, verdict, _ in results)
        print(f"  verdicts right {right:.3f}, false passed {sum(each[1] == 'PASS' for each in faulty)}")
    if name in scored_sets.DEVELOPMENT:
        sweep = (
            f"{at}: {mean(e[2] >= at for e in true):.2f}/{mean(e[2] < at for e in faulty):.2f}"
            for at in _THRESHOLDS
        )
        print("  by threshold", ", ".join(sweep))
        print(
            "  missed",
            dict(Counter(turn.kind for turn, verdict, _ in faulty if verdict == "PASS").most_common(8)),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "sets", nargs="*", default=scored_sets.DEVELOPMENT, help="names from scored_sets.py, or `final`"
    )
    parser.add_argument("--model", help="a folder with an adapter; without it, the one that ships")
    parser.add_argument("--limit", type=int, help="the most answers from each set")
    parser.add_argument("--strict", action="store_true")
    arguments, asked = parser.parse_args(), {}
    verifier = LocalVerifier(model=arguments.model, strict=arguments.strict)
    BUILD.mkdir(parents=True, exist_ok=True)
    file = BUILD / f"readings-{ModelChoice(arguments.model).fingerprint}.json"
    kept = json.loads(file.read_bytes()) if file.is_file() else {}
    remember_judgements(verifier, kept, asked)
    for name in scored_sets.HELD_OUT if arguments.sets == ["final"] else arguments.sets:
        score(name, verifier, asked, arguments.limit)
        file.write_text(json.dumps(kept))


if __name__ == "__main__":
    main()
