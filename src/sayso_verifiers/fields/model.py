"""The field verifier that asks the trained model whether a value plays the role that its field names."""

from collections.abc import Callable
from typing import Any

from sayso.records import SupportInput
from sayso.text.languages import ENGLISH
from sayso_verifiers.evidence.languages import is_foreign, is_foreign_line
from sayso_verifiers.fields.finding import Finding, examine
from sayso_verifiers.fields.query import Query, Result, combine, scalars, wire_verdict
from sayso_verifiers.fields.reading import pair_for, premise_for
from sayso_verifiers.fields.rules import RuleFieldJudge
from sayso_verifiers.fields.strings import is_choice
from sayso_verifiers.model import Judgement, NliModel

SUPPORT = 0.35
CONTRADICTION = 0.8
_SCALES = (1, 0.7, 0.4)
"""Ids and other scripts take more tokens than was estimated, so a premise may have to be picked again."""
_MAX_OPEN_MEMBERS = 64


class ModelFieldJudge:
    """Gives the rules' verdict where they have one, and asks a model about the rest.

    `model_for` gives the model that reads a source's language, which is `None` if that does not show.
    The model never passes a number, date or name that the source does not hold.
    """

    def __init__(self, model_for: Callable[[str | None], NliModel], locale: str | None = None) -> None:
        self._model_for = model_for
        self._rules = RuleFieldJudge(locale)

    def verify(self, input: SupportInput) -> dict[str, Any]:
        """The verdict in its wire form."""
        parts = [(part, examine(part)) for part in scalars(self._rules.read(input))]
        results = [finding.result for _, finding in parts]
        if "contradicted" not in results and results.count("open") <= _MAX_OPEN_MEMBERS:
            results = [self._settle(*part) if part[1].result == "open" else part[1].result for part in parts]
        return wire_verdict(combine(results))

    def _settle(self, query: Query, finding: Finding) -> Result:
        judgement = self._ask(query, finding)
        if judgement is None:
            return "open"
        if judgement.entailment >= SUPPORT:
            return "supported" if can_be_supported(query, finding) else "not-addressed"
        return "contradicted" if judgement.contradiction >= CONTRADICTION else "not-addressed"

    def _ask(self, query: Query, finding: Finding) -> Judgement | None:
        model = self._model_for(_language_of(query, finding))
        read = pair_for(query, finding)
        for scale in _SCALES:
            pair = read._replace(premise=premise_for(query, [read.hypothesis], scale))
            if sum(map(model.count_tokens, pair.texts)) <= model.max_tokens:
                return model.judge([pair])[0]
        return None


def _language_of(query: Query, finding: Finding) -> str | None:
    """Where a source has only a little of another language, that counts if it labels the value."""
    source = query.source
    if not is_foreign(source.language) or source.is_foreign_throughout:
        return source.language
    labels = (f"{place.label.row} {place.label.name}" for place in finding.places)
    return source.language if any(map(is_foreign_line, labels)) else ENGLISH


def can_be_supported(query: Query, finding: Finding) -> bool:
    return bool(finding.places) or isinstance(query.value, bool) or is_choice(query)
