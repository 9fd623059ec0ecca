"""The verifier port and the record of what a verifier said."""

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
    identify,
)
from sayso.records.record import (
    CandidateVerification,
    build_candidate_verification,
    validate_candidate_verification,
)
from sayso.records.runner import (
    DEFAULT_SUPPORT_VERIFIER_TIMEOUT_MS,
    MAX_SUPPORT_VERIFIER_TIMEOUT_MS,
    Outcome,
    acall_verifier,
    aprepare_verifier,
    arun_support_verifier,
    call_verifier,
    check_timeout,
    prepare_verifier,
    run_support_verifier,
)

__all__ = [
    "DEFAULT_SUPPORT_VERIFIER_TIMEOUT_MS",
    "MAX_SUPPORT_VERIFIER_TIMEOUT_MS",
    "CandidateVerification",
    "InapplicableRecord",
    "InputError",
    "Outcome",
    "RejectedEntry",
    "SaysoError",
    "SupportEvidence",
    "SupportInput",
    "SupportVerdict",
    "SupportVerifier",
    "VerificationFold",
    "VerifierIdentity",
    "VerifierUnavailableError",
    "acall_verifier",
    "aprepare_verifier",
    "arun_support_verifier",
    "build_candidate_verification",
    "call_verifier",
    "check_timeout",
    "fold_candidate_verifications",
    "identify",
    "prepare_verifier",
    "run_support_verifier",
    "validate_candidate_verification",
    "value_digest",
]
