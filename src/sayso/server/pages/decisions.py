"""Reads one field's decision from a form."""

from collections.abc import Mapping
from typing import Any

from sayso.fields import AlreadyDecidedError, Decision
from sayso.fields.edits import read_edit
from sayso.records import InputError
from sayso.store import StoredField


def read_decision(form: Mapping[str, str], stored: StoredField, by: str) -> Decision:
    """Raises `AlreadyDecidedError` if the person had not seen the decision that holds, or `InputError`."""
    field = stored.field
    # Before the form's own faults: the form that comes back with one counts as having seen everything.
    if form.get("seen") != str(stored.seen):
        who = field.decision.by if field.decision else "Someone"
        raise AlreadyDecidedError(
            f"{who} decided this field while you had it open. Save again to replace that."
        )
    action: Any = form.get("action")
    reason, candidate = form.get("reason", "").strip(), None
    if not action:
        raise InputError("Choose what to do with the field.")
    if action in ("accept", "edit"):
        numbered = {str(number): each for number, each in enumerate(field.candidates, 1)}
        if not (candidate := numbered.get(form.get("candidate", ""))):
            raise InputError(f"Choose the candidate to {action}.")
    if not by:
        raise InputError("Give your name.")
    if action == "could_not_confirm" and not reason:
        raise InputError("Say why you could not confirm it.")
    value = (
        read_edit(form.get("value", ""), candidate, form.get("kind"))
        if candidate and action == "edit"
        else None
    )
    return Decision(
        action=action,
        by=by,
        reason=reason or None,
        candidate_id=candidate.id if candidate else None,
        value=value,
    )
