"""Builds the training rows: `python -m training.rows [SOURCE...]` writes build/training/rows/SOURCE.jsonl."""

import json
import random
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict

from sayso.gate.port import ClaimRequest
from sayso_verifiers.evidence.nodes import estimate_tokens
from sayso_verifiers.model import ModelChoice
from sayso_verifiers.model.glossary import Glossary
from sayso_verifiers.tuning.examples import Example, Group, groups_of
from training import field_rows, sources
from training.marked import Marked

BUILD = sources.HERE.parent / "build" / "training"
PUBLIC_TOKENS = {
    "data/ragtruth-qa": 55_000,
    "data/ragtruth-summary": 45_000,
    "data/ragtruth-data2txt": 45_000,
    "data/summedits": 30_000,
    "data/expertqa": 25_000,
    "data/factcheck-gpt": 20_000,
    "data/wice": 20_000,
    "training/infotabs": 50_000,
    "training/bump": 20_000,
    "training/cg2c": 20_000,
    "training/tabfact": 10_000,
    "training/gensearch": 10_000,
}
"""How much is sampled of each public set. Training time is in proportion to tokens."""
TRANSCRIPT_TOKENS = 55_000
LANGUAGE_SOURCES = tuple(
    f"languages/{folder}/{language}"
    for folder in ("scenarios", "drills")
    for language in sources.TRAINED_LANGUAGES
)


def tokens(group: Group) -> int:
    return estimate_tokens(
        " ".join([group.premise, *(f"{each.notes} . . . {each.hypothesis}" for each in group.examples)])
    )


def read_groups(source: str) -> list[Group]:
    rows = sources.lines_of(BUILD / "rows" / f"{source.replace('/', '-')}.jsonl")
    return [
        Group(
            row["premise"],
            [
                Example(**{**each, "labels": tuple(each["labels"]), "marks": tuple(each["marks"])})
                for each in row["examples"]
            ],
        )
        for row in rows
    ]


def scenario_names() -> list[str]:
    return [file.stem for file in sorted((sources.HERE / "scenarios").glob("*.txt"))]


def _answers(source: str) -> tuple[list[Marked], float]:
    """A source's answers for training, and how many tokens of them are wanted."""
    if source in PUBLIC_TOKENS:
        return list(sources.public(source)), PUBLIC_TOKENS[source]
    if source in sources.TRAINED_TRANSCRIPTS:
        answers = list(sources.transcripts(source))
        kept_out = sources.tasks_kept_out(source, {answer.task for answer in answers})
        return [answer for answer in answers if answer.task not in kept_out], TRANSCRIPT_TOKENS
    if source == "everyday":
        files = sorted((sources.HERE.parent / "benchmarks" / "cases").glob("fit*.jsonl"))
        return [answer for file in files for answer in sources.everyday_cases(file)], float("inf")
    folder = sources.HERE if source in LANGUAGE_SOURCES else sources.HERE / "scenarios"
    return list(sources.scenarios(folder / f"{source}.txt")), float("inf")


def _groups(source: str) -> Iterator[Group]:
    answers, room = _answers(source)
    by_evidence: dict[object, list[Marked]] = {}
    for answer in answers:
        by_evidence.setdefault((answer.run.question, answer.run.evidence), []).append(answer)
    alike = list(by_evidence.values())
    glossary = Glossary(ModelChoice(multilingual=True).checkpoint()) if source in LANGUAGE_SOURCES else None
    chance = random.Random(source)
    chance.shuffle(alike)
    for same in alike:
        run = same[0].run
        labelled = {
            (each.claim.headings, each.claim.text): each for answer in same for each in answer.labelled()
        }
        request = ClaimRequest(run.question, (), run.evidence)
        groups = list(groups_of(request, list(labelled.values()), glossary))
        if source in PUBLIC_TOKENS or source in sources.TRAINED_TRANSCRIPTS:
            # A few premises from each of many documents, and first those with something false to learn from.
            chance.shuffle(groups)
            groups = sorted(
                groups, key=lambda group: all(each.labels[0] == "entailment" for each in group.examples)
            )[:3]
        yield from groups
        room -= sum(map(tokens, groups))
        if room < 0:
            return


def main() -> None:
    (BUILD / "rows").mkdir(parents=True, exist_ok=True)
    for source in sys.argv[1:] or [
        *scenario_names(),
        "everyday",
        *sources.TRAINED_TRANSCRIPTS,
        *PUBLIC_TOKENS,
        *field_rows.SOURCES,
        *LANGUAGE_SOURCES,
    ]:
        groups = list(field_rows.groups(source) if source in field_rows.SOURCES else _groups(source))
        lines = "".join(json.dumps(asdict(group)) + "\n" for group in groups)
        (BUILD / "rows" / f"{source.replace('/', '-')}.jsonl").write_text(lines, encoding="utf-8")
        labels = Counter(each.labels[0] for group in groups for each in group.examples)
        print(
            f"{source}: {labels.total()} claims, {sum(map(tokens, groups))} tokens, {dict(labels)}",
            flush=True,
        )


if __name__ == "__main__":
    main()
