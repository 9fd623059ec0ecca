"""Which document a row is about, and which half of the data that puts it in."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

from sayso.gate.shapes import json_text

GROUPS = ("task", "doc")
_RUN_EVIDENCE = ("documents", "invocations", "context")


def document_key(row: Mapping[str, Any]) -> str:
    """Return a key that is equal for rows about the same document.

    It is the row's `task` or `doc`. Without either it is the row's evidence or, for a transcript, its first
    user message, so that the turns of one conversation stay together. A row that has no evidence of any
    kind is a document of its own.
    """
    for key in GROUPS:
        # As text, so that a table and its JSON twin are split alike.
        if name := json_text(row.get(key)).strip():
            return json.dumps({key: name})
    if (run := stored_run(row)) and (key_of_run := _key_of(run)):
        return key_of_run
    if "evidence" in row:
        return json.dumps(row["evidence"])
    if isinstance(row.get("messages"), list):
        for message in row["messages"]:
            if isinstance(message, Mapping) and message.get("role") == "user":
                return json.dumps([message.get("content")])
    if any(row.get(key) for key in _RUN_EVIDENCE):
        return json.dumps([row.get(key) for key in _RUN_EVIDENCE])
    return json.dumps(row["id"] if row.get("id") is not None else row)


def stored_run(row: Mapping[str, Any]) -> Mapping[str, Any] | None:
    """Return the run of a row that came from a store."""
    run = row.get("run")
    return (
        run
        if isinstance(run, Mapping) and "output" in run and isinstance(run.get("evidence"), list)
        else None
    )


def _key_of(run: Mapping[str, Any]) -> str | None:
    """Its documents if it called no tool. Otherwise the first paragraph of the user's turns."""
    pieces = [
        (each.get("kind"), str(each.get("text"))) for each in run["evidence"] if isinstance(each, Mapping)
    ]
    documents = [text for kind, text in pieces if kind == "document"]
    if documents and all(kind != "invocation" for kind, _ in pieces):
        return json.dumps(documents)
    return next((json.dumps([text.partition("\n\n")[0]]) for kind, text in pieces if kind == "user"), None)


def document_digest(row: Mapping[str, Any]) -> bytes:
    """Return the SHA-256 of `document_key`, which stands for a document without keeping its text."""
    return hashlib.sha256(document_key(row).encode()).digest()


def in_fit_half(row: Mapping[str, Any]) -> bool:
    """Say whether the row may be used for fitting. No document has rows in both halves."""
    return document_digest(row)[0] % 2 == 0
