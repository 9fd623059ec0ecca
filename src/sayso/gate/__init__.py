"""The answer gate: how much of an agent's answer may be shown."""

from sayso.gate.executor import EXECUTOR_PROMPT, executor_schema
from sayso.gate.pipeline import arun_gate as arun_gate
from sayso.gate.pipeline import run_gate as run_gate
from sayso.gate.plan import claims_of
from sayso.gate.port import (
    Claim,
    ClaimRequest,
    ClaimVerifier,
    Evidence,
    Verdict,
    Verification,
    VerifierOutput,
)
from sayso.gate.report import ClaimCheck, Report, RetryContext, UncheckedClaim
from sayso.gate.retry import find_problems
from sayso.gate.run import Run
from sayso.gate.verdict import effective_verdict

# Only these are public. The names imported `as` themselves are for the rest of Sayso, and may change.
__all__ = [
    "EXECUTOR_PROMPT",
    "Claim",
    "ClaimCheck",
    "ClaimRequest",
    "ClaimVerifier",
    "Evidence",
    "Report",
    "RetryContext",
    "Run",
    "UncheckedClaim",
    "Verdict",
    "Verification",
    "VerifierOutput",
    "claims_of",
    "effective_verdict",
    "executor_schema",
    "find_problems",
]
