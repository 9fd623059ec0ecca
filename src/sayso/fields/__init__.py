"""Extracted values for a person to review: candidates, field state, decisions and the presenter."""

from sayso.fields.candidate import Location, ReviewCandidate
from sayso.fields.decision import Decision
from sayso.fields.field import AlreadyDecidedError, Field
from sayso.fields.presenter import VERIFIER_NOTICE, CandidateView, FieldView, Place, Statement, present_field
from sayso.fields.proposal import Proposal, group_fields

__all__ = [
    "VERIFIER_NOTICE",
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
    "group_fields",
    "present_field",
]
