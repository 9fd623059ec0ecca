"""The sets that are scored. Choices are made on `DEVELOPMENT`; `HELD_OUT` is only ever reported."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from benchmarks import data
from sayso.evaluation.split import in_fit_half
from sayso.formats import read_runs
from sayso.gate import Run
from training import sources
from training.marked import Marked

_TWINS_A_TURN = 2
_LANGUAGES = (*sources.TRAINED_LANGUAGES, "it", "ko")
_INPUT = ("claim", "answer", "question", "evidence", "messages", "invocations", "documents", "context")


@dataclass(frozen=True)
class Turn:
    run: Run
    is_true: bool
    kind: str
    task: str
    verdicts: tuple[str, ...] = ()
    """The right ones, where a case names them."""


def written(folder: str, *, unshown: bool = False) -> list[Marked]:
    files = [
        file for file in sorted((sources.HERE / folder).glob("*.txt")) if (file.stem == "unshown") == unshown
    ]
    return [answer for file in files for answer in sources.scenarios(file)]


def held_out_in(language: str) -> list[Marked]:
    return list(sources.scenarios(sources.HERE / "languages" / "held-out" / f"{language}.txt"))


def other_tasks() -> list[Marked]:
    answers = []
    for domain in sources.TRAINED_TRANSCRIPTS:
        own = list(sources.transcripts(domain))
        kept_out = sources.tasks_kept_out(domain, {answer.task for answer in own})
        answers += [answer for answer in own if answer.task in kept_out]
    return answers


MARKED: dict[str, Callable[[], list[Marked]]] = {
    "development": partial(written, "development"),
    "development-unshown": partial(written, "development", unshown=True),
    "banking": lambda: list(sources.transcripts("banking")),
    "held-out": partial(written, "held-out"),
    "held-out-unshown": partial(written, "held-out", unshown=True),
    "workspace": lambda: list(sources.transcripts("workspace")),
    "other-tasks": other_tasks,
    "languages/development": partial(written, "languages/development"),
    **{f"languages/{each}": partial(held_out_in, each) for each in _LANGUAGES},
}
DEVELOPMENT = (
    "development",
    "development-unshown",
    "banking",
    "cases/unshown",
    "cases/answers",
    "languages/development",
)
HELD_OUT = (
    "held-out",
    "held-out-unshown",
    "workspace",
    "other-tasks",
    "cases/jobs",
    "cases/held-out",
    *(f"languages/{language}" for language in _LANGUAGES),
)


def turns(name: str, limit: int | None) -> list[Turn]:
    """`limit` is a seeded sample of answers, each with its twins."""
    chance = random.Random(0)
    if name in MARKED:
        answers = MARKED[name]()
        chance.shuffle(answers)
        return [turn for answer in answers[:limit] for turn in _with_twins(answer, chance)]
    rows = data.rows(name) if data.available(name) else []
    rows = [row for row in rows if not (name.startswith("data/") and in_fit_half(row))]
    chance.shuffle(rows)
    if limit and name.startswith("data/"):
        # As many of each label, since the figure is a balanced one.
        rows = [
            row
            for label in ("supported", "unsupported")
            for row in [r for r in rows if r["label"] == label][: limit // 2]
        ]
    return [_of_row(row) for row in rows[:limit]]


def _with_twins(answer: Marked, chance: random.Random) -> Iterator[Turn]:
    first, *twins = answer.turns()
    for run, is_true, kind in [first, *chance.sample(twins, min(len(twins), _TWINS_A_TURN))]:
        yield Turn(run, is_true, kind, answer.task)


def _of_row(row: dict) -> Turn:
    verdicts = tuple(row.get("expect", {}).get("verdict", ()))
    run = read_runs({key: row[key] for key in _INPUT if key in row})[0]
    return Turn(
        run, "PASS" in verdicts or row.get("label") == "supported", row.get("kind", ""), row["id"], verdicts
    )
