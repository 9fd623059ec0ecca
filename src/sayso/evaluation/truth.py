"""What a labelled row says the right result is."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, get_args

from sayso.evaluation.split import stored_run
from sayso.formats.rows.field_rows import row_key
from sayso.gate.gatekeeper import shorten
from sayso.gate.port import Span, Verdict, Verification
from sayso.records.errors import InputError

_IS_FAULTY = {
    "supported": False,
    "needs-no-evidence": False,
    "unsupported": True,
    "contradicted": True,
    "not-addressed": True,
}
_YES_OR_NO = {"true", "false", "yes", "no", "1", "0", "1.0", "0.0"}
_FIELD_RESULTS = ("supported", "contradicted", "not-addressed", "abstain")


@dataclass(frozen=True)
class Label:
    """A row's `label`, and the faulty text where the row marks it."""

    faulty: bool
    spans: tuple[Span, ...] = ()


@dataclass(frozen=True)
class Expectation:
    """A case's `expect`: the verdicts, or a field's results, that count as right."""

    results: tuple[str, ...]
    verifications: tuple[str, ...] = ()

    @property
    def may_pass(self) -> bool:
        return "PASS" in self.results or "supported" in self.results


def is_field_row(row: Mapping[str, Any]) -> bool:
    """Say whether the row is an extracted value. An answer may have a `field` among its other keys."""
    is_answer = any(key in row for key in ("answer", "claim", "messages", "executor_output"))
    return not is_answer and any(row_key(key) in ("field", "value") for key in row)


def judged_text(row: Mapping[str, Any]) -> str | None:
    """Return the text that the row's spans point into, where the row has it as one string."""
    # In a row that is itself a report, `answer` is the composed text.
    is_report = "self_evaluation" in row and "verdict" in row
    text = row.get("original_answer") if is_report else row.get("answer") or row.get("claim")
    if run := stored_run(row):
        text = run["output"]
    messages = row.get("messages")
    if text is None and isinstance(messages, list) and messages and isinstance(messages[-1], Mapping):
        text = messages[-1].get("content")
    return text if isinstance(text, str) else None


def read_truth(row: Mapping[str, Any]) -> Label | Expectation | None:
    """Read `label` or else `expect`. None for a row with only `claim_labels`. Raises `InputError`."""
    if row.get("label") is not None:
        faulty = _is_faulty(row["label"])
        spans = _read_spans(row)
        if spans and not faulty:
            raise InputError('label is "supported", but the row also marks unsupported text with a span')
        return Label(faulty, spans)
    if row.get("expect") is not None:
        return _read_expectation(row["expect"], "result" if is_field_row(row) else "verdict")
    if row.get("claim_labels") and not is_field_row(row):
        return None
    raise InputError('label is missing; give "supported" or "unsupported", or an `expect` object')


def _shown(value: object) -> str:
    return shorten(json.dumps(value, ensure_ascii=False))


def _is_faulty(label: object) -> bool:
    word = str(label).strip().lower().replace("_", "-").replace(" ", "-")
    if word in _IS_FAULTY:
        return _IS_FAULTY[word]
    # Data sets use true and 1 for either class, and a wrong guess would invert every figure.
    problem = "could mean either class" if word in _YES_OR_NO else "is not a known label"
    raise InputError(f'label {_shown(label)} {problem}; write "supported" or "unsupported"')


def _read_spans(row: Mapping[str, Any]) -> tuple[Span, ...]:
    key = "spans" if row.get("spans") else "span"
    given = row.get(key) or []
    text = judged_text(row)
    spans = []
    for item in given if isinstance(given, list) else [given]:
        start, end = (item.get("start"), item.get("end")) if isinstance(item, Mapping) else (None, None)
        if type(start) is not int or type(end) is not int or not 0 <= start <= end:
            raise InputError(f'{key}: {_shown(item)} is not {{"start": N, "end": N}} with 0 <= start <= end')
        if text is not None and end > len(text):
            raise InputError(f"{key} ends at {end}, but the answer has {len(text)} characters")
        spans.append(Span(start, end))
    return tuple(spans)


def _read_expectation(expect: object, key: str) -> Expectation:
    if not isinstance(expect, Mapping) or key not in expect:
        raise InputError(f"expect.{key} is missing")
    if key == "result":
        return Expectation(_choices(expect, "result", _FIELD_RESULTS))
    verdicts = _choices(expect, "verdict", get_args(Verdict))
    if expect.get("verification") is None:
        return Expectation(verdicts)
    return Expectation(verdicts, _choices(expect, "verification", get_args(Verification)))


def _choices(expect: Mapping[str, Any], key: str, allowed: tuple[str, ...]) -> tuple[str, ...]:
    spellings = {name.lower(): name for name in allowed}
    given = expect[key] if isinstance(expect[key], list) else [expect[key]]
    words = [str(word).strip().lower() for word in given]
    if not words or not all(word in spellings for word in words):
        raise InputError(f"expect.{key} must be one or more of {', '.join(allowed)}")
    return tuple(spellings[word] for word in words)
