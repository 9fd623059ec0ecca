"""The answer gate: how much of an agent's answer may be shown."""

from sayso.gate.executor import EXECUTOR_PROMPT, executor_schema
from sayso.gate.pipeline import arun_gate, run_gate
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
from sayso.gate.report import ClaimCheck, Report, UncheckedClaim
from sayso.gate.retry import find_problems
from sayso.gate.run import Run
from sayso.gate.verdict import effective_verdict

__all__ = [
    "EXECUTOR_PROMPT",
    "Claim",
    "ClaimCheck",
    "ClaimRequest",
    "ClaimVerifier",
    "Evidence",
    "Report",
    "Run",
    "UncheckedClaim",
    "Verdict",
    "Verification",
    "VerifierOutput",
    "arun_gate",
    "claims_of",
    "effective_verdict",
    "executor_schema",
    "find_problems",
    "run_gate",
]
