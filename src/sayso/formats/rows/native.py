"""Reads Sayso's own shapes: the run, and the answer and claim rows that are short forms of it."""

from collections.abc import Mapping
from os import PathLike
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator

from sayso.formats.conversation.evidence import no_result_notes
from sayso.gate.port import Evidence
from sayso.gate.retry import without_feedback
from sayso.gate.run import Run, arrange_evidence
from sayso.gate.shapes import Id, JsonText, Shape, Text, json_text, read_shape


def _passage(value: object) -> str:
    if value is None or isinstance(value, bool | int | float):
        raise ValueError("must be a string, an object or a list")
    if isinstance(value, PathLike):  # Otherwise the claims would be checked against the file's name.
        raise ValueError("must be the file's text, not its path")
    return json_text(value)


class _Invocation(Shape):
    id: Id
    tool: Text | None = None
    arguments: JsonText = ""
    result: JsonText = ""
    status: Literal["ok", "error"] | None = None

    @property
    def has_ended(self) -> bool:
        return "result" in self.model_fields_set or self.status is not None


class _Document(Shape):
    id: Id
    text: Text


class _Turn(Shape):
    role: Literal["system", "user", "assistant"]
    text: Text


class _Setting(Shape):
    id: Id | None = None
    question: Text | None = None
    invocations: list[_Invocation] | None = None
    documents: list[_Document] | None = None
    evidence: list[Annotated[str, BeforeValidator(_passage)]] | None = None
    context: list[_Turn] | None = None


class _Prose(Shape):
    answer: Text | None = None


class _SingleClaim(Shape):
    claim: Text | None


def read_native(row: Mapping[str, Any], *, structured: bool) -> Run:
    """Read one row. Raises `InputError`, naming the field at fault; bad Executor output is not one."""
    setting = read_shape(_Setting, row)
    output, form = _output(row, structured)
    question = setting.question and (without_feedback(setting.question) or None)
    notes = no_result_notes(
        [call.tool or call.id for call in setting.invocations or () if not call.has_ended]
    )
    evidence = _evidence(setting, question)
    return Run(
        id=setting.id, question=question, evidence=evidence, output=output, form=form, notes=tuple(notes)
    )


def _output(
    row: Mapping[str, Any], structured: bool
) -> tuple[object, Literal["prose", "claim", "structured"]]:
    if "executor_output" in row:
        return row["executor_output"], "structured"
    if "claim" in row and row.get("answer") is None:
        return read_shape(_SingleClaim, row).claim, "claim"
    if structured:
        return row.get("answer"), "structured"
    return read_shape(_Prose, row).answer, "prose"


def _evidence(setting: _Setting, question: str | None) -> tuple[Evidence, ...]:
    turns = [(turn.role, text) for turn in setting.context or () if (text := without_feedback(turn.text))]
    user = [text for role, text in turns if role == "user"]
    if question and question not in user:
        user.append(question)
    documents = [(str(number), text) for number, text in enumerate(setting.evidence or (), 1)]
    documents += [(document.id, document.text) for document in setting.documents or ()]
    return arrange_evidence(
        system=[text for role, text in turns if role == "system"],
        user=user,
        documents=[Evidence(name, "document", without_feedback(text)) for name, text in documents],
        invocations=[
            Evidence(
                call.id,
                "invocation",
                without_feedback(call.result),
                call.tool,
                call.arguments or None,
                call.status or "ok",
            )
            for call in setting.invocations or ()
            if call.has_ended
        ],
    )
