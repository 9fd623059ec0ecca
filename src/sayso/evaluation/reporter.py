"""Gets each row's report: a stored one, or a fresh one made exactly as `check` and `fields` make theirs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from time import perf_counter
from typing import Any

from sayso.api.check import check
from sayso.api.fields import DEFAULT_FIELD_VERIFIERS, load_field_verifiers
from sayso.api.registry import DEFAULT_VERIFIER, load_verifier
from sayso.evaluation.examples import run_of
from sayso.evaluation.stored import StoredReports, carried_report, require_matching_records
from sayso.evaluation.truth import is_field_row
from sayso.formats.limits import Limits, check_nesting
from sayso.formats.rows.field_rows import read_field_row
from sayso.formats.rows.proposals import within_limits
from sayso.gate.calls import profile_of
from sayso.records import InputError, VerifierUnavailableError, prepare_verifier


@dataclass
class Reporter:
    """Loads verifiers when a row first needs them. Naming one, or an option, overrides a row's own report."""

    verifiers: Sequence[object]
    options: Mapping[str, Any]
    timeout_ms: float
    structured: bool = False
    stored: StoredReports | None = None
    limits: Limits = field(default_factory=Limits)

    def report(self, row: Mapping[str, Any]) -> tuple[Mapping[str, Any], float | None]:
        """Return the report and, unless it was stored, the seconds that it took without any loading.

        Raises `InputError` for a bad row, and `VerifierUnavailableError` where no row of its kind can run.
        """
        if (report := self._stored_report(row)) is not None:
            if is_field_row(row):
                require_matching_records(row, report)
            return report, None
        try:
            chosen = self._field_verifiers if is_field_row(row) else self._claim_verifier
        except InputError as error:
            raise VerifierUnavailableError(str(error)) from error
        began = perf_counter()
        if is_field_row(row):
            check_nesting(row, self.limits)
            [proposal] = within_limits([read_field_row(row)], self.limits)
            if isinstance(proposal, InputError):
                raise proposal
            report = proposal.verified(chosen, timeout_ms=self.timeout_ms).to_dict()
        else:
            report = check(
                run_of(row, structured=self.structured, limits=self.limits),
                verifier=chosen,
                timeout_ms=self.timeout_ms,
                limits=self.limits,
            ).to_dict()
        return report, perf_counter() - began

    def _stored_report(self, row: Mapping[str, Any]) -> Mapping[str, Any] | None:
        if self.stored is not None:
            return self.stored.take(row)
        return None if self.verifiers or any(self.options.values()) else carried_report(row)

    @cached_property
    def _claim_verifier(self) -> Any:
        if len(self.verifiers) > 1:
            raise InputError("an answer is checked by one verifier; repeat --verifier only for field rows")
        verifier = load_verifier(self.verifiers[0] if self.verifiers else DEFAULT_VERIFIER, **self.options)
        profile_of(verifier)
        prepare_verifier(verifier)
        return verifier

    @cached_property
    def _field_verifiers(self) -> Any:
        verifiers = load_field_verifiers(self.verifiers or DEFAULT_FIELD_VERIFIERS, **self.options)
        for verifier in verifiers:
            prepare_verifier(verifier)
        return verifiers
