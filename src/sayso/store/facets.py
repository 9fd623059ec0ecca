"""What a report is counted and found under, beside its verdict. Migrations use this too."""

from collections.abc import Mapping
from typing import Any

from sayso.gate.labels import SUPPORTED
from sayso.store import cells


def facet_rows(key: str, findings: Mapping[str, Any], run: Mapping[str, Any] | None) -> list[dict[str, str]]:
    """From a `self_evaluation` and a run, both as they are stored."""
    tools = {piece["id"]: piece.get("tool") for piece in run["evidence"]} if run else {}
    flagged = [each for each in findings.get("claim_checks") or () if each["verification"] not in SUPPORTED]
    failures = (findings.get("gatekeeper_result") or {}).get("failures", ())
    reasons = [each["reason"] for each in findings.get("unchecked") or ()]
    found = {
        "finding": [each["verification"] for each in flagged] + [each["rule"] for each in failures],
        "tool": [
            tools.get(quote["invocation_ref"]) for each in flagged for quote in each.get("evidence", ())
        ],
        "abstention": [reason for reason in reasons if reason != "gatekeeper"],
    }
    return [
        {"run_key": key, "kind": kind, "name": name}
        for kind, names in found.items()
        for name in dict.fromkeys(cells.to_name(each) for each in names if each)
    ]


def draw_of(key: str) -> int:
    """A report's place in the random order. Nothing about the report or its verdict goes into it."""
    return int(cells.digest_of(key)[:12], 16)
