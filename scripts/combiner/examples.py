"""Labelled rows as the verifier sees them: each claim's rule findings and the model's readings."""

from collections.abc import Iterator
from dataclasses import dataclass

from sayso.evaluation import document_key
from sayso.evaluation.truth import Label, read_truth
from sayso.formats import read_runs
from sayso.gate.plan import claims_of
from sayso.gate.port import ClaimRequest, Span
from sayso_verifiers.local.case import Case, read_premises
from sayso_verifiers.model import NliModel
from sayso_verifiers.rules.analysis import analyse
from scripts.combiner.rows import Row, fitting_rows


@dataclass
class Example:
    """One answer."""

    source: str
    row: Row
    faulty: bool
    cases: list[Case]
    marked: list[bool]
    """For each claim, whether it overlaps text that is labelled as faulty."""

    @property
    def document(self) -> str:
        return document_key(self.row)


def read_examples(source: str, model: NliModel) -> Iterator[Example]:
    for row in fitting_rows(source):
        (run,) = read_runs(row)
        request = ClaimRequest(run.question, claims_of(run), run.evidence)
        cases = [Case(analyse(claim, request)) for claim in request.claims]
        asked = [case for case in cases if case.is_readable and not case.is_settled_by_rule]
        read_premises(model, asked, stage=0)
        read_premises(model, [case for case in asked if not case.is_read_enough], stage=1)
        truth = read_truth(row)
        label = truth if isinstance(truth, Label) else Label(not truth.may_pass)
        marked = [any(_overlap(claim.span, span) for span in label.spans) for claim in request.claims]
        yield Example(source, row, label.faulty, cases, marked)


def _overlap(first: Span | None, second: Span) -> bool:
    return first is not None and first.start < second.end and second.start < first.end
