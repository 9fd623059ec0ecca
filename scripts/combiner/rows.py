"""The labelled rows that the combiner is fitted on. None is from a held-out document."""

import json
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sayso.evaluation import in_fit_half

Row = dict[str, Any]

ROOT = Path(__file__).resolve().parents[2]
CASES = ROOT / "benchmarks" / "cases"
DATA = ROOT.parent / "shared" / "data"

# The most rows taken from each set's fit half. Long answers cost the model minutes.
PUBLIC_SETS = {
    "summedits": 330,
    "factcheck-gpt": 450,
    "wice": 200,
    "expertqa": 260,
    "ragtruth-qa": 150,
    "ragtruth-summary": 160,
    "infotabs": 420,
    "ragtruth-data2txt": 130,
}
SETS = (*PUBLIC_SETS, "agent-turns", "cases")


def fitting_rows(name: str) -> list[Row]:
    if name == "cases":
        return [*_read(CASES / "fit.jsonl"), *_read(CASES / "fit-more.jsonl")]
    rows = _read(DATA / f"{name}.jsonl")
    if name == "agent-turns":
        rows += _labelled_turns("airline", "transcripts-tau-airline")
        rows += _labelled_turns("search", "transcripts-hotpotqa-search")
    rows = [row for row in rows if in_fit_half(row)]
    random.Random(0).shuffle(rows)
    return rows[: PUBLIC_SETS.get(name)]


def _labelled_turns(labels: str, transcripts: str) -> Iterator[Row]:
    """Our labels name a message of a public transcript, and for a faulty twin the edit to make to it."""
    by_id = {row["id"]: row["messages"] for row in _read(DATA / f"{transcripts}.jsonl")}
    for number, label in enumerate(_read(CASES / f"{labels}-turn-labels.jsonl")):
        *before, last = by_id[label["transcript"]][: label["message"] + 1]
        text, edit = last["content"], label.get("edit")
        if edit:
            text = text[: edit["start"]] + edit["text"] + text[edit["end"] :]
        yield {**label, "id": f"{labels}-{number}", "messages": [*before, {**last, "content": text}]}


def _read(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
