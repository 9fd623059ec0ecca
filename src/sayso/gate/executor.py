"""Executor V2 output: its schema, a prompt that asks for it, and its reader."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from sayso.gate.port import Citation, Claim
from sayso.gate.shapes import NonBlank, Shape, Text, describe

EXECUTOR_PROMPT = """\
Reply with one JSON object and nothing else:

{"claims": [{"id": "c1", "text": "...", "evidence": [{"invocation_ref": "...", "excerpt": "..."}]}],
 "missing_info": ["..."]}

- Write your answer as claims, in reading order. Each claim is one whole sentence that states one fact and
  can be read alone. Give each a different id.
- Give every claim evidence. "invocation_ref" is the id of a tool call or document that you were shown, or
  "system" or "user". Never make up an id.
- Copy each "excerpt" exactly from that source, and keep it short.
- State no more than the evidence does. A failed call shows only that it failed. Where two results describe
  the same record, use the later one.
- Leave out what you could not find, and name it in "missing_info".
"""


class ExecutorEvidence(Shape):
    """A source that a claim rests on."""

    invocation_ref: Text = Field(description='The id of a tool call or document, or "system" or "user".')
    excerpt: Text | None = Field(None, description="Text copied exactly from that source.")


class ExecutorClaim(Shape):
    """One statement of the answer."""

    id: NonBlank = Field(description="Unique in this output.")
    text: NonBlank = Field(description="One sentence that can be read alone.")
    evidence: list[ExecutorEvidence] | None = Field(None, description="A claim without any is withheld.")


class ExecutorOutput(Shape):
    """An answer as claims with their evidence."""

    claims: list[ExecutorClaim] = Field(min_length=1)
    missing_info: list[Text] | None = Field(None, description="What could not be found.")


def executor_schema() -> dict[str, Any]:
    """Return the JSON Schema of Executor V2 output."""
    return ExecutorOutput.model_json_schema()


@dataclass(frozen=True)
class Reading:
    """What could be read from Executor output. Any fault makes the whole output missing or malformed."""

    claims: tuple[Claim, ...] = ()
    missing_info: tuple[str, ...] = ()
    faults: tuple[str, ...] = ()


def read_executor_output(output: object) -> Reading:
    """Read an object, or a model's raw text that holds one. Never raises: bad output is a finding."""
    if output is None or (isinstance(output, str) and not output.strip()):
        return Reading(faults=("the output is missing",))
    if isinstance(output, str):
        output = _find_json(output)
    elif isinstance(output, BaseModel):
        output = output.model_dump()
    if not isinstance(output, Mapping):
        return Reading(faults=("the output is malformed: it is not a JSON object",))
    listed = output.get("claims")
    if not isinstance(listed, list | tuple):
        return Reading((), _missing_info(output), ("the output is malformed: it has no claims list",))
    if not listed:
        return Reading((), _missing_info(output), ("the output is missing: its claims list is empty",))

    faults: list[str] = []
    try:
        readable = ExecutorOutput.model_validate(output).claims
    except ValidationError as error:
        faults = describe(error)
        # The Gatekeeper lists every failure, so it still sees the claims that can be read.
        readable = [claim for claim in map(_claim_or_none, listed) if claim]
    uses = Counter(claim.id for claim in readable)
    faults += [f"the claim id {name} is used {count} times" for name, count in uses.items() if count > 1]
    malformed = tuple(f"the output is malformed: {fault}" for fault in faults)
    return Reading(_claims(readable), _missing_info(output), malformed)


def _find_json(text: str) -> object:
    """Parse the text or, failing that, what its code fence or its outermost braces hold."""
    said = text.rpartition("</think>")[2]
    fenced = said.partition("```")[2].rpartition("```")[0]
    for candidate in (text, _braced(fenced), _braced(said)):
        try:
            return json.loads(candidate)
        except (ValueError, RecursionError):
            continue
    return None


def _braced(text: str) -> str:
    return text[max(text.find("{"), 0) : text.rfind("}") + 1]


def _claim_or_none(value: object) -> ExecutorClaim | None:
    try:
        return ExecutorClaim.model_validate(value)
    except ValidationError:
        return None


class _MissingInfo(Shape):
    missing_info: list[Text]


def _missing_info(output: Mapping[str, object]) -> tuple[str, ...]:
    if not output.get("missing_info"):
        return ()
    try:
        return tuple(_MissingInfo.model_validate(output).missing_info)
    except ValidationError:
        return ()


def _claims(listed: list[ExecutorClaim]) -> tuple[Claim, ...]:
    return tuple(
        Claim(
            claim.id,
            claim.text,
            citations=tuple(Citation(cited.invocation_ref, cited.excerpt) for cited in claim.evidence or ()),
            preceding=tuple(earlier.text for earlier in listed[max(index - 3, 0) : index]),
        )
        for index, claim in enumerate(listed)
    )
