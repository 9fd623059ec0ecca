"""The `local` verifier: rules and an NLI model on the CPU."""

import os
from functools import cached_property
from typing import TYPE_CHECKING, Any

from sayso.gate.port import ClaimRequest, VerifierOutput
from sayso.records import SupportInput
from sayso_verifiers.local.combiner import load_combiner
from sayso_verifiers.local.judging import Judge
from sayso_verifiers.model import ModelChoice, NliModel
from sayso_verifiers.rules import RulesVerifier

if TYPE_CHECKING:
    from sayso_verifiers.fields import ModelFieldJudge

LOCAL_VERSION = "1"
"""Raise this with any change to premises, signals, thresholds or labels."""
THRESHOLD = 0.0
STRICT_THRESHOLD = 1.0


class LocalVerifier:
    """Picks the evidence for each claim, checks typed values by rule, and asks an NLI model about the rest.

    `model` is a folder or a hub checkpoint. `strict` passes fewer claims, true ones among them.
    """

    id = "local"
    method = "model"

    def __init__(
        self, *, model: str | os.PathLike[str] | None = None, strict: bool = False, locale: str | None = None
    ) -> None:
        self._choice = ModelChoice(os.fspath(model) if model else None)
        self._rules = RulesVerifier(locale=locale)
        self._locale = locale
        self._threshold = STRICT_THRESHOLD if strict else THRESHOLD
        parts = [
            LOCAL_VERSION,
            load_combiner().digest,
            self._choice.fingerprint,
            f"rules-{self._rules.version}",
        ]
        self.version = ".".join([*parts, "strict"] if strict else parts)

    def prepare(self) -> None:
        """Download and load the model. Raises `VerifierUnavailableError` if it cannot be had."""
        _ = self._model

    def check_claims(self, request: ClaimRequest) -> VerifierOutput:
        judge = Judge(self._model, load_combiner(), self._threshold, self._rules.conventions)
        return {"claim_checks": judge.check(request)}

    def verify(self, input: SupportInput) -> dict[str, Any]:
        return self._fields.verify(input)

    def locate(self, input: SupportInput) -> list[dict[str, Any]]:
        return self._rules.locate(input)

    @cached_property
    def _model(self) -> NliModel:
        return self._choice.load()

    @cached_property
    def _fields(self) -> "ModelFieldJudge":
        from sayso_verifiers.fields import ModelFieldJudge

        return ModelFieldJudge(self._model, self._locale)
