"""A labelled report as the row that `eval`, `calibrate` and `tune` read."""

from typing import Any

from sayso.gate import Run
from sayso.labels import Standing
from sayso.store.reports import run_to_dict, transcript_of
from sayso.store.results import StoredReport


def labelled_row(stored: StoredReport, run: Run) -> dict[str, Any]:
    """It holds the run exactly as it was checked, and nothing that a verifier said."""
    standing, claims = Standing(stored.report, stored.labels), []
    for name, label in standing.claims.items():
        text, span = standing.targets[name]
        claims.append({**label.to_dict(), "text": text} | ({"span": span.model_dump()} if span else {}))
    whole = standing.whole
    row = {
        "id": stored.report.id,
        "key": stored.key,
        "label": standing.answer,
        "by": whole and whole.by,
        "at": whole and whole.at,
        "note": whole and whole.note,
        "queue": standing.queue,
        "task": run.metadata.get("conversation") or transcript_of(stored.report.id),
        "claim_labels": claims,
        "run": run_to_dict(run),
    }
    return {name: value for name, value in row.items() if value is not None}
