"""Reads Sayso's own shapes: the run, and the answer and claim rows that are short forms of it."""

from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator

from sayso.formats.conversation.notes import no_result_notes, notes_of
from sayso.formats.conversation.prompts import with_prompts_sorted
from sayso.formats.events import Event, Message, Note, Passage, Unread
from sayso.formats.json_values import members_of
from sayso.formats.nodes import Node
from sayso.formats.prompts.echoes import without_prompt
from sayso.formats.unread import OF_ANY_ROW, key_set, unread_keys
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
    result: JsonText | None = None
    status: Literal["ok", "error"] | None = None

    @property
    def has_ended(self) -> bool:
        """A null result is an empty one only beside a status, and a status alone shows no success."""
        is_null = "result" in self.model_fields_set and self.status == "ok"
        return self.result is not None or is_null or self.status == "error"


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


_KEYS = OF_ANY_ROW | key_set(" ".join([*_Setting.model_fields, "answer", "claim"]))
_QUESTION = 1  # The position that tells the question from the other turns.
_WHERE_EVIDENCE_GOES = Note('Evidence goes under "evidence", "documents" or "invocations".')


def read_native(row: Mapping[str, Any], *, structured: bool) -> Run:
    """Read one row. Raises `InputError`, naming the field at fault; bad Executor output is not one."""
    setting = read_shape(_Setting, row)
    output, form = _output(row, structured)
    said = list(_said(setting))
    if form != "structured":  # Structured output quotes its evidence as the agent saw it.
        said = list(with_prompts_sorted(said))
    notes = notes_of([*_unread(Node(row), setting), *said])
    notes += no_result_notes(call.tool or call.id for call in setting.invocations or () if not call.has_ended)
    asked = (each.text for each in said if isinstance(each, Message) and each.position == _QUESTION)
    return Run(
        id=setting.id,
        question=next(asked, None) or None,
        evidence=_evidence(setting, said),
        output=output,
        form=form,
        notes=tuple(dict.fromkeys(notes)),
    )


def _said(setting: _Setting) -> Iterator[Event]:
    """The turns that may be evidence. The question is one of the user's, which `context` may hold too."""
    turns = [(turn.role, without_feedback(turn.text)) for turn in setting.context or ()]
    question = ("user", without_feedback(setting.question or ""))
    yield from (Message(*turn, _QUESTION if turn == question else 0) for turn in turns)
    if question not in turns:
        yield Message("user", question[1], _QUESTION)


def _unread(row: Node, setting: _Setting) -> Iterator[Event]:
    unread = list(unread_keys(row, _KEYS))
    yield from unread
    if unread and not (setting.evidence or setting.documents or setting.invocations):
        yield _WHERE_EVIDENCE_GOES
    if row.get("answer") is not None and row.get("claim") is not None:
        yield Unread("claim")
    for key, shape in (("invocations", _Invocation), ("documents", _Document), ("context", _Turn)):
        known = key_set(" ".join([*shape.model_fields, "metadata"]))
        for item in row.get(key) or ():
            yield from unread_keys(Node(members_of(item) or {}), known, place=f"{key}[].")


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


def _evidence(setting: _Setting, said: Sequence[Event]) -> tuple[Evidence, ...]:
    turns = [each for each in said if isinstance(each, Message) and each.text]
    listed = [(str(number), text) for number, text in enumerate(setting.evidence or (), 1)]
    listed += [(document.id, document.text) for document in setting.documents or ()]
    passages = [each for each in said if isinstance(each, Passage)]
    # These stand first, so that a document which the caller named keeps its id.
    pasted = [(each.id or str(number), each.whole) for number, each in enumerate(passages, len(listed) + 1)]
    documents = [*pasted, *listed]
    return arrange_evidence(
        system=[turn.text for turn in turns if turn.role == "system"],
        user=[turn.text for turn in turns if turn.role == "user"],
        documents=[Evidence(name, "document", without_feedback(text)) for name, text in documents],
        invocations=[
            Evidence(
                call.id,
                "invocation",
                without_prompt(without_feedback(call.result or ""), call.arguments),
                call.tool,
                call.arguments or None,
                call.status or "ok",
            )
            for call in setting.invocations or ()
            if call.has_ended
        ],
    )
