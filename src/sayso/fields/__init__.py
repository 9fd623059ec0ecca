"""Extracted values for a person to review: candidates, field state, decisions and the presenter."""

from sayso.fields.candidate import Location, ReviewCandidate
from sayso.fields.decision import Decision
from sayso.fields.field import AlreadyDecidedError, Field
from sayso.fields.presenter import VERIFIER_NOTICE as VERIFIER_NOTICE
from sayso.fields.presenter import (
    CandidateView,
    FieldView,
    Place,
    Statement,
    present_field,
)
from sayso.fields.proposal import Proposal
from sayso.fields.proposal import group_fields as group_fields

# Only these are public. The names imported `as` themselves are for the rest of Sayso, and may change.
__all__ = [
    "AlreadyDecidedError",
    "CandidateView",
    "Decision",
    "Field",
    "FieldView",
    "Location",
    "Place",
    "Proposal",
    "ReviewCandidate",
    "Statement",
    "present_field",
]
