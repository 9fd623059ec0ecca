"""Scores the stages that need no model: `python -m training.score_exact [SET...]`."""

import sys
from collections import Counter

from sayso.gate.port import ClaimRequest
from sayso_verifiers.checks import Case, restated, run_checks
from sayso_verifiers.values import UNSETTLED
from training.scored_sets import DEVELOPMENT, MARKED


def score(name: str) -> None:
    """How often the deciding line is picked, and how often a check that settles a claim is right."""
    tally: Counter[str] = Counter()
    for answer in MARKED[name]():
        request = ClaimRequest(answer.run.question, (), answer.run.evidence)
        for each in answer.labelled():
            case, is_true = (
                Case(each.claim, request, UNSETTLED),
                each.labels[0] in ("entailment", "remark", "advice"),
            )
            wrong = []
            if each.deciding:
                tally["quoted"] += 1
                tally["picked"] += case.picked.shows(each.deciding)
                wrong += [] if case.picked.shows(each.deciding) else [f"not picked: {each.deciding!r}"]
            for check, working in [*run_checks(case), *(("restated", one) for one in restated.check(case))]:
                if working.settles:
                    tally[f"{check} settled"] += 1
                    tally[f"{check} right"] += working.is_against != is_true
                    wrong += [working.reason] * (working.is_against == is_true)
            if wrong and name in DEVELOPMENT:
                print(f"  {answer.task}: {each.claim.text[:150]} -> {wrong}")
    if not tally:
        return
    print(
        f"{name}: deciding line picked for {tally['picked'] / tally['quoted']:.3f};",
        dict(sorted(tally.items())),
    )


if __name__ == "__main__":
    for name in sys.argv[1:] or MARKED:
        score(name)
