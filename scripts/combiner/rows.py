"""The labelled rows that the combiner is fitted on. None is from a held-out document."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sayso.evaluation import in_fit_half

Row = dict[str, Any]

ROOT = Path(__file__).resolve().parents[2]
CASES = ROOT / "benchmarks" / "cases"
DATA = ROOT.parent / "shared" / "data"

PUBLIC_SETS = (
    "ragtruth-qa",
    "ragtruth-summary",
    "ragtruth-data2txt",
    "summedits",
    "wice",
    "expertqa",
    "factcheck-gpt",
    "infotabs",
)
SETS = (*PUBLIC_SETS, "ragtruth-trainsplit", "agent-turns", "cases")


def fitting_rows(name: str) -> list[Row]:
    if name == "cases":
        return [*_read(CASES / "fit.jsonl"), *_read(CASES / "fit-more.jsonl")]
    rows = _read(DATA / f"{name}.jsonl")
    if name == "agent-turns":
        rows += _labelled_turns("airline", "transcripts-tau-airline")
        rows += _labelled_turns("search", "transcripts-hotpotqa-search")
    return [row for row in rows if in_fit_half(row)]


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
