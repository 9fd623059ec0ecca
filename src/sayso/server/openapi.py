"""Describes the bodies that Sayso's own readers check, which the framework therefore cannot see."""

from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi

_TEXT = {"type": "string"}
_OBJECTS = {"type": "array", "items": {"type": "object"}}


def _object(title: str, required: str, **members: object) -> dict[str, Any]:
    return {"title": title, "type": "object", "required": required.split(), "properties": members}


def _body(example: object, *shapes: object) -> dict[str, Any]:
    content = {"application/json": {"schema": {"anyOf": list(shapes)}, "example": example}}
    return {"requestBody": {"required": True, "content": content}}


_ANSWER = {"id": _TEXT, "question": _TEXT, "verifier": _TEXT, "structured": {"type": "boolean"}}
_EVIDENCE = {"type": "array", "items": {"type": ["string", "object", "array"]}}
_RUN = {"invocations": _OBJECTS, "documents": _OBJECTS, "context": _OBJECTS, "executor_output": {}}
CHECK = _body(
    {"answer": "Order 81 has shipped.", "evidence": ["Order 81 shipped on Monday."]},
    _object("Answer row", "answer evidence", **_ANSWER, answer=_TEXT, evidence=_EVIDENCE),
    _object("Claim row", "claim evidence", **_ANSWER, claim=_TEXT, evidence=_EVIDENCE),
    _object("Transcript", "messages", **_ANSWER, messages=_OBJECTS),
    _object("Run", "", **_ANSWER, **_RUN, answer=_TEXT),
    {"title": "Messages, or several of the above", "type": "array", "items": {}},
) | {"responses": {"200": {"headers": {"Location": {"description": "The stored report.", "schema": _TEXT}}}}}

_ROW = {"id": _TEXT, "subject": _TEXT, "field": _TEXT, "value": {}, "valueType": _TEXT, "confidence": {}}
FIELDS = _body(
    {"field": "total", "value": 41.5, "evidence": "Total due: $41.50"},
    _object("Field row", "field value evidence", **_ROW, evidence={}, verifier={}),
    _object(
        "Extracted values",
        "values source",
        values={},
        source={"type": ["string", "array"]},
        document=_TEXT,
        verifier={},
    ),
    _object("LangExtract document", "extractions text", extractions=_OBJECTS, text=_TEXT),
    {"title": "Several rows", **_OBJECTS},
)

DECISION = _body(
    {"action": "accept", "by": "reviewer", "candidateId": "total", "seen": 0},
    _object(
        "Decision",
        "action by",
        action={"enum": ["accept", "edit", "reject", "could_not_confirm"]},
        by=_TEXT,
        reason=_TEXT,
        candidateId=_TEXT,
        value={},
        seen={"type": "integer", "default": 0, "description": "The field's `seen` when the person looked."},
    ),
)

LABEL = _body(
    {"label": "unsupported", "by": "reviewer", "claim_id": "c1"},
    _object(
        "Label",
        "label by",
        label={"enum": ["supported", "unsupported", "needs_no_evidence"]},
        by=_TEXT,
        claim_id={**_TEXT, "description": "Without it, the label is for the whole answer."},
        note=_TEXT,
        queue={"enum": ["unsure", "random"], "description": "The queue that the answer came from."},
    ),
)

_ERROR = {"application/json": {"schema": _object("Error", "error", error=_TEXT)}}
ERRORS: dict[int | str, dict[str, Any]] = {
    "4XX": {"description": "The request is at fault; `error` says how.", "content": _ERROR},
    503: {"description": "Overloaded, or the database is down. See `Retry-After`.", "content": _ERROR},
}


def describe(app: FastAPI, *, needs_token: bool) -> dict[str, Any]:
    """Return the OpenAPI document, with the token that the guard asks for."""
    document = get_openapi(title=app.title, version=app.version, summary=app.summary, routes=app.routes)
    if needs_token:
        document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        document["security"] = [{"token": []}]
        document["paths"]["/healthz"]["get"]["security"] = []
    return document
