"""Scores an adapter, through the whole gate: `python -m training.score [SET...] [--model FOLDER]`."""

import argparse
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from statistics import mean

import sayso
from sayso_verifiers.local import LocalVerifier
from sayso_verifiers.model import Judgement, ModelChoice, NliModel
from training import scored_sets
from training.rows import BUILD

_THRESHOLDS = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)


@dataclass(frozen=True)
class Result:
    turn: scored_sets.Turn
    verdict: str
    lowest_score: float


class Figures:
    def __init__(self, results: Sequence[Result]) -> None:
        self.results = results
        self.true = [each for each in results if each.turn.is_true]
        self.faulty = [each for each in results if not each.turn.is_true]
        self.passed = mean(each.verdict == "PASS" for each in self.true)
        self.caught = mean(each.verdict != "PASS" for each in self.faulty)
        self.balanced = (self.passed + self.caught) / 2
        self.true_rejected = mean(each.verdict == "REJECT" for each in self.true)
        self.missed = Counter(each.turn.kind for each in self.faulty if each.verdict == "PASS")
        self.verdicts_right = mean(each.verdict in each.turn.verdicts for each in results)

    def __str__(self) -> str:
        rejected = mean(each.verdict == "REJECT" for each in self.faulty)
        return (
            f"{len(self.true)} true, {len(self.faulty)} faulty: passed {self.passed:.3f}, "
            f"caught {self.caught:.3f}, balanced {self.balanced:.3f}, "
            f"true rejected {self.true_rejected:.3f}, faulty rejected {rejected:.3f}"
        ) + (f", verdicts right {self.verdicts_right:.3f}" if self.results[0].turn.verdicts else "")

    def at(self, threshold: float) -> str:
        passed = mean(each.lowest_score >= threshold for each in self.true)
        return f"{threshold}: {passed:.2f}/{mean(each.lowest_score < threshold for each in self.faulty):.2f}"


def score(
    names: Sequence[str], *, model: str | None = None, strict: bool = False, limit: int | None = None
) -> Iterator[tuple[str, Figures]]:
    """Prints each set's figures. A development set's readings are also written to build/training."""
    verifier, kept, asked = LocalVerifier(model=model, strict=strict), {}, {}
    BUILD.mkdir(parents=True, exist_ok=True)
    models = {ModelChoice(model).fingerprint: verifier.judge.model}
    if any(name.startswith("languages/") for name in names):
        models[ModelChoice(multilingual=True).fingerprint] = verifier.multilingual_judge().model
    for fingerprint, each in models.items():
        file = BUILD / f"readings-{fingerprint}.json"
        kept[file] = json.loads(file.read_bytes()) if file.is_file() else {}
        _remember_judgements(each, kept[file], asked)
    for name in names:
        if results := _results(name, verifier, asked, limit):
            print(f"{name}: {(figures := Figures(results))}", flush=True)
            yield name, figures
        for file, readings in kept.items():
            file.write_text(json.dumps(readings))


def _remember_judgements(model: NliModel, kept: dict, asked: dict) -> None:
    """Keep the model's readings, so that a change to labels or thresholds is scored without them."""
    judge = model.judge

    def remembered(pairs):
        new = [pair for pair in pairs if repr(pair) not in kept]
        kept.update((repr(pair), astuple(judgement)) for pair, judgement in zip(new, judge(new), strict=True))
        judgements = [Judgement(*kept[repr(pair)]) for pair in pairs]
        for pair, judgement in zip(pairs, judgements, strict=True):
            asked.setdefault(pair.hypothesis, (pair, judgement))
        return judgements

    model.judge = remembered


def _results(name: str, verifier: LocalVerifier, asked: dict, limit: int | None) -> list[Result]:
    results, lines = [], []
    for turn in scored_sets.turns(name, limit):
        asked.clear()
        report = sayso.check(turn.run, verifier=verifier, timeout_ms=600_000).to_dict()
        results.append(Result(turn, report["verdict"], _lowest_score(report)))
        read = [[*pair.texts, astuple(judgement)] for pair, judgement in asked.values()]
        row = {"task": turn.task, "true": turn.is_true, "kind": turn.kind, "report": report, "read": read}
        lines.append(json.dumps(row) + "\n")
    if name in scored_sets.DEVELOPMENT:
        (BUILD / f"turns-{name.replace('/', '-')}.jsonl").write_text("".join(lines), encoding="utf-8")
    return results


def _lowest_score(report: dict) -> float:
    if report["self_evaluation"]["unchecked"] or report["self_evaluation"]["gatekeeper_result"]["failures"]:
        return 0.0
    return min((record.get("score", 1.0) for record in report["verifications"]), default=1.0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=scored_sets.DEVELOPMENT, help="names from scored_sets.py")
    parser.add_argument("--model", help="a folder with an adapter; without it, the one that ships")
    parser.add_argument("--limit", type=int, help="the most answers from each set")
    parser.add_argument("--strict", action="store_true")
    options = vars(parser.parse_args())
    for name, figures in score(options.pop("sets"), **options):
        if name in scored_sets.DEVELOPMENT:
            print("  by threshold", ", ".join(map(figures.at, _THRESHOLDS)))
            print("  missed", dict(figures.missed.most_common(8)))


if __name__ == "__main__":
    main()
