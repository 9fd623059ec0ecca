"""The `local` verifier: exact checks and a trained model on the CPU."""

import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sayso.calibration import read_calibration
from sayso.gate.port import ClaimRequest, VerifierOutput
from sayso.records import SupportInput, VerifierUnavailableError
from sayso.records.errors import how_to_install
from sayso_verifiers.evidence.languages import is_foreign
from sayso_verifiers.local import labels
from sayso_verifiers.local.judging import Judge
from sayso_verifiers.local.routing import Router
from sayso_verifiers.model import ModelChoice, NliModel
from sayso_verifiers.model.on_demand import OnDemand
from sayso_verifiers.rules import RulesVerifier
from sayso_verifiers.versions import source_digest

if TYPE_CHECKING:
    from sayso_verifiers.fields import ModelFieldJudge


class LocalVerifier:
    """Picks the evidence for each claim, runs the exact checks, and asks the model what it means.

    `model` is a folder or a hub checkpoint, for English. Other languages go to a second model.
    `strict` passes fewer claims, true ones among them. `calibration` is a file from `sayso calibrate`,
    whose threshold takes the place of the English model's, and can only raise the second's.
    """

    id = "local"
    method = "model"

    def __init__(
        self,
        *,
        model: str | os.PathLike[str] | None = None,
        strict: bool = False,
        calibration: str | os.PathLike[str] | None = None,
        locale: str | None = None,
    ) -> None:
        self._choice = ModelChoice(os.fspath(model) if model else None)
        second = ModelChoice(multilingual=True)
        self._second = OnDemand(second)
        self._rules = RulesVerifier(locale=locale)
        self._locale = locale
        self.threshold = labels.STRICT_THRESHOLD if strict else labels.THRESHOLD
        self._second_threshold = (
            labels.MULTILINGUAL_STRICT_THRESHOLD if strict else labels.MULTILINGUAL_THRESHOLD
        )
        self._strict = strict
        parts = [
            source_digest("local/*.py", "reading/*.py"),
            self._choice.fingerprint,
            second.fingerprint[:8],
            f"rules-{self._rules.version}",
        ]
        self.version = ".".join([*parts, "strict"] if strict else parts)
        if calibration is not None:
            found = read_calibration(calibration, self.id, self.version)
            self.threshold, self.version = found.threshold, found.version
            # Its labels may all have been English, which shows nothing of how low the second could go.
            self._second_threshold = max(self._second_threshold, found.threshold)

    def prepare(self) -> None:
        """Download and load the model. Raises `VerifierUnavailableError` if it cannot be had."""
        _ = self._model

    def prepare_languages(self) -> None:
        """`prepare` for the second model, which is otherwise loaded when a check first needs it."""
        self._second.get()

    def check_claims(self, request: ClaimRequest) -> VerifierOutput:
        return {"claim_checks": Router(self._rules, self.judge, self.multilingual_judge).check(request)}

    def verify(self, input: SupportInput) -> dict[str, Any]:
        return self._fields.verify(input)

    def locate(self, input: SupportInput) -> list[dict[str, Any]]:
        return self._rules.locate(input)

    def tuner(self) -> Callable[..., "LocalVerifier"]:
        """For `sayso tune`: a function that trains into a folder, and returns the verifier for that."""
        try:
            from sayso_verifiers.tuning.continuing import Answers, continue_training
        except ModuleNotFoundError as error:
            raise VerifierUnavailableError(f"tuning needs torch: {how_to_install('train')}") from error

        def tune(
            answers: Answers, folder: Path, epochs: int | None, on_progress: Callable[[int, int], None]
        ) -> LocalVerifier:
            continue_training(self._choice.checkpoint(), answers, folder, epochs, on_progress)
            return LocalVerifier(model=folder, strict=self._strict, locale=self._locale)

        return tune

    @cached_property
    def judge(self) -> Judge:
        return Judge(self._model, self.threshold, self._strict)

    def multilingual_judge(self) -> Judge:
        return Judge(self._second.get(), self._second_threshold, self._strict)

    @cached_property
    def _model(self) -> NliModel:
        return self._choice.load()

    @cached_property
    def _fields(self) -> "ModelFieldJudge":
        from sayso_verifiers.fields import ModelFieldJudge

        return ModelFieldJudge(self._model_for, self._locale)

    def _model_for(self, language: str | None) -> NliModel:
        return self._second.get() if is_foreign(language) else self._model
