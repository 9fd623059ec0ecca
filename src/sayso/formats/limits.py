"""How large one run may be. The library, the command line and the service all ask here."""

import json
import math
import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from sayso.formats.json_values import MAX_DEPTH
from sayso.gate.run import Run
from sayso.gate.shapes import json_text
from sayso.records.errors import InputError

_MB = 1_000_000
_VARIABLES = {
    "evidence_mb": "SAYSO_MAX_EVIDENCE_MB",
    "answer_chars": "SAYSO_MAX_ANSWER_CHARS",
    "nesting": "SAYSO_MAX_NESTING",
}
_CONTAINERS = (dict, list, tuple)


def _from_environment(name: str, kind: Callable[[str], float], default: float) -> Any:
    def read() -> float:
        given = os.environ.get(_VARIABLES[name], "").strip()
        try:
            return kind(given) if given else default
        except ValueError:
            raise InputError(f"{_VARIABLES[name]} must be a plain number, such as {default}") from None

    return field(default_factory=read)


@dataclass(frozen=True, kw_only=True)
class Limits:
    """Input past one of these is refused, never cut. One that is not given comes from the environment."""

    evidence_mb: float = _from_environment("evidence_mb", float, 20)
    """The evidence of one run or field, in millions of bytes of UTF-8."""
    answer_chars: int = _from_environment("answer_chars", int, 200_000)
    """One answer, or one extracted value."""
    nesting: int = _from_environment("nesting", int, 100)
    """Levels of lists and objects, in a row or in JSON text inside it."""

    def __post_init__(self) -> None:
        for name, variable in _VARIABLES.items():
            value, kinds = getattr(self, name), (int, float) if name == "evidence_mb" else (int,)
            if type(value) not in kinds or not 0 < value < math.inf:
                raise InputError(f"the limit {name} ({variable}) must be a number above 0")
        if self.nesting > MAX_DEPTH:
            raise InputError(f"the limit nesting ({_VARIABLES['nesting']}) can be at most {MAX_DEPTH}")


WIDEST = Limits(evidence_mb=sys.maxsize // _MB, answer_chars=sys.maxsize, nesting=MAX_DEPTH)


def check_limits(given: object) -> Limits:
    """Return the limits that hold for a caller's argument. Raises `InputError` if they are unusable."""
    if not isinstance(given, Limits | None):
        raise InputError("limits must be a sayso.formats.Limits")
    return given or Limits()


def row_bytes(limits: Limits) -> int:
    """The most of a file that is read for one row. JSON's escapes can make a text three times as long."""
    return int(4 * max(limits.evidence_mb, 1) * _MB)


def row_too_large(limits: Limits, what: str = "the row") -> str:
    return (
        f"{what} takes more than {row_bytes(limits) / _MB:g} MB, which is far over the limit on evidence "
        f"({_VARIABLES['evidence_mb']})"
    )


def check_runs(runs: Sequence[Run], limits: Limits) -> None:
    """Raise `InputError` if a run is past a limit."""
    texts: dict[str, None] = {}  # The turns of a transcript share most of theirs.
    for run in runs:
        own = [text for piece in run.evidence for text in (piece.text, piece.arguments) if text]
        _check_size(own, limits)
        check_answer(run.output, limits)
        texts.update(dict.fromkeys(own))
    _check_json_texts(texts, limits)


def check_evidence(texts: Sequence[str], limits: Limits) -> None:
    """Raise `InputError` if these texts are too large together, or one is JSON that is nested too deeply."""
    _check_size(texts, limits)
    _check_json_texts(texts, limits)


def check_answer(answer: object, limits: Limits, what: str = "the answer") -> None:
    """Raise `InputError` for an answer that is too long or too deep. One that is no text counts as JSON."""
    check_nesting(answer, limits, what)
    text = ""
    with suppress(ValueError):  # The gate has a verdict for output that is not JSON.
        text = json_text(answer)
    if len(text) > limits.answer_chars:
        raise InputError(
            f"{what} has {len(text):,} characters, over the limit of {limits.answer_chars:,} "
            f"({_VARIABLES['answer_chars']})"
        )
    if isinstance(answer, str):
        _check_json_texts([answer], limits, what)


def check_nesting(value: object, limits: Limits, what: str = "the row") -> None:
    """Raise `InputError` for lists and objects that are nested too deeply, or that hold themselves."""
    level: Iterable[Any] = [[value]]
    for _ in range(limits.nesting + 1):
        level = {
            id(member): member
            for holder in level
            for member in (holder.values() if isinstance(holder, Mapping) else holder)
            if isinstance(member, _CONTAINERS)
        }.values()
        if not level:
            return
    raise InputError(too_deep(limits, what))


def too_deep(limits: Limits, what: str = "the row") -> str:
    return f"{what} is nested more than {limits.nesting} levels deep, the limit ({_VARIABLES['nesting']})"


def _check_size(texts: Iterable[str], limits: Limits) -> None:
    size = sum(len(text if text.isascii() else text.encode(errors="replace")) for text in texts)
    if size > limits.evidence_mb * _MB:
        raise InputError(
            f"the evidence has {size:,} bytes, over the limit of {limits.evidence_mb:g} MB "
            f"({_VARIABLES['evidence_mb']})"
        )


def _check_json_texts(texts: Iterable[str], limits: Limits, what: str = "JSON in the evidence") -> None:
    for text in texts:
        if text.count("[") + text.count("{") <= limits.nesting:
            continue
        try:
            value = json.loads(text)
        except RecursionError:
            raise InputError(too_deep(limits, what)) from None
        except ValueError:
            continue  # Brackets in prose or in a log nest nothing.
        check_nesting(value, limits, what)
