"""The verifier port and the record of what a verifier said."""

from sayso.records.clock import is_abandoned, paused_clock
from sayso.records.digest import value_digest
from sayso.records.errors import InputError, SaysoError, VerifierUnavailableError
from sayso.records.fold import (
    InapplicableRecord,
    RejectedEntry,
    VerificationFold,
    fold_candidate_verifications,
)
from sayso.records.port import (
    SupportEvidence,
    SupportInput,
    SupportVerdict,
    SupportVerifier,
    VerifierIdentity,
)
from sayso.records.port import identify as identify
from sayso.records.record import (
    CandidateVerification,
    build_candidate_verification,
    validate_candidate_verification,
)
from sayso.records.runner import (
    DEFAULT_SUPPORT_VERIFIER_TIMEOUT_MS,
    MAX_SUPPORT_VERIFIER_TIMEOUT_MS,
    arun_support_verifier,
    prepare_verifier,
    run_support_verifier,
)
from sayso.records.runner import Outcome as Outcome
from sayso.records.runner import acall_verifier as acall_verifier
from sayso.records.runner import aprepare_verifier as aprepare_verifier
from sayso.records.runner import call_verifier as call_verifier
from sayso.records.runner import check_timeout as check_timeout

# Only these are public. The names imported `as` themselves are for the rest of Sayso, and may change.
__all__ = [
    "DEFAULT_SUPPORT_VERIFIER_TIMEOUT_MS",
    "MAX_SUPPORT_VERIFIER_TIMEOUT_MS",
    "CandidateVerification",
    "InapplicableRecord",
    "InputError",
    "RejectedEntry",
    "SaysoError",
    "SupportEvidence",
    "SupportInput",
    "SupportVerdict",
    "SupportVerifier",
    "VerificationFold",
    "VerifierIdentity",
    "VerifierUnavailableError",
    "arun_support_verifier",
    "build_candidate_verification",
    "fold_candidate_verifications",
    "is_abandoned",
    "paused_clock",
    "prepare_verifier",
    "run_support_verifier",
    "validate_candidate_verification",
    "value_digest",
]
