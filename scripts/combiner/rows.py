"""The labelled rows that the combiner is fitted on. None is from a held-out document."""

from collections.abc import Iterator
from typing import Any

from benchmarks.common import PUBLIC_SETS, ROOT, SHARED, read_rows
from sayso.evaluation import in_fit_half

Row = dict[str, Any]

CASES = ROOT / "benchmarks" / "cases"
DATA = SHARED / "data"

SETS = (*PUBLIC_SETS, "ragtruth-trainsplit", "agent-turns", "cases")


def fitting_rows(name: str) -> list[Row]:
    if name == "cases":
        return [*read_rows(CASES / "fit.jsonl"), *read_rows(CASES / "fit-more.jsonl")]
    rows = read_rows(DATA / f"{name}.jsonl")
    if name == "agent-turns":
        rows += _labelled_turns("airline", "transcripts-tau-airline")
        rows += _labelled_turns("search", "transcripts-hotpotqa-search")
    return [row for row in rows if in_fit_half(row)]


def _labelled_turns(labels: str, transcripts: str) -> Iterator[Row]:
    """Our labels name a message of a public transcript, and for a faulty twin the edit to make to it."""
    by_id = {row["id"]: row["messages"] for row in read_rows(DATA / f"{transcripts}.jsonl")}
    for number, label in enumerate(read_rows(CASES / f"{labels}-turn-labels.jsonl")):
        *before, last = by_id[label["transcript"]][: label["message"] + 1]
        text, edit = last["content"], label.get("edit")
        if edit:
            text = text[: edit["start"]] + edit["text"] + text[edit["end"] :]
        yield {**label, "id": f"{labels}-{number}", "messages": [*before, {**last, "content": text}]}
