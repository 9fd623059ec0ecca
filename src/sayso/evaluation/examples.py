"""A labelled answer as `calibrate` and `tune` need it: its run, and what people said."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sayso.api.check import read_run
from sayso.evaluation.claim_labels import ClaimLabel, read_claim_labels
from sayso.evaluation.split import document_digest, stored_run
from sayso.evaluation.truth import Expectation, Label, is_field_row, read_truth
from sayso.formats import Limits
from sayso.gate import Run
from sayso.records import InputError
from sayso.records.digest import text_digest


@dataclass(frozen=True)
class Example:
    run: Run
    answer: Label | None
    """`None` where only some of its claims have a label."""
    claims: tuple[ClaimLabel, ...]
    document: str
    """Equal for the rows of one conversation or document."""
    queue: str | None
    """For a row from a store: `random`, `unsure`, or `none` if a person picked it out."""

    @property
    def content(self) -> str:
        """Equal for the same answer to the same evidence."""
        evidence = [vars(piece) for piece in self.run.evidence]
        return text_digest([self.run.question, evidence, json.dumps(self.run.output, default=str)])


def run_of(row: Mapping[str, Any], *, structured: bool, limits: Limits) -> Run:
    """Read an answer row's run: a stored one under `run`, or whatever `check` reads. Raises `InputError`."""
    given: object = row
    if stored_run(row):
        from sayso.store.reports import run_from_dict

        given = run_from_dict(row["run"], "run")
    return read_run(given, structured=structured, format=None, limits=limits)


def read_example(row: Mapping[str, Any], *, structured: bool, limits: Limits) -> Example:
    """Raises `InputError`, which names the key at fault."""
    if is_field_row(row):
        raise InputError("this is a field, and only answers and claims can be used here")
    truth = read_truth(row)
    return Example(
        run_of(row, structured=structured, limits=limits),
        Label(not truth.may_pass) if isinstance(truth, Expectation) else truth,
        read_claim_labels(row),
        document_digest(row).hex(),
        str(row.get("queue", "none")) if stored_run(row) else None,
    )
