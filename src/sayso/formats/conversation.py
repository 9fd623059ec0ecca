"""A conversation in no particular format, and the runs in it. A reader only has to list its events."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from sayso.formats.tool_errors import reports_error
from sayso.gate.port import Evidence
from sayso.gate.retry import RETRY_OPENING
from sayso.gate.run import Run, arrange_evidence

Turns = Literal["last", "all"]


@dataclass(frozen=True)
class Message:
    """Text that someone wrote."""

    role: Literal["system", "user", "assistant"]
    text: str
    position: int
    """Its index among the transcript's messages."""
    calls_tools: bool = False


@dataclass(frozen=True)
class ToolCall:
    id: str | None
    tool: str | None
    arguments: str | None


@dataclass(frozen=True)
class ToolResult:
    call_id: str | None
    tool: str | None
    text: str
    failed: bool | None = None
    """`None` where the format has no flag, so that only the text can tell."""


@dataclass(frozen=True)
class Unreadable:
    """Something that the agent saw and Sayso cannot read, such as an image."""

    kind: str


Event = Message | ToolCall | ToolResult | Unreadable


def runs_of(events: Sequence[Event], run_id: str | None, turns: Turns) -> list[Run]:
    """Return a run for the last answer, or for every assistant turn, with only what came before it.

    The last answer is the last assistant message that calls no tool. Without one, the run has no output.
    """
    said = [(i, e) for i, e in enumerate(events) if isinstance(e, Message) and e.role == "assistant"]
    answers = [index for index, message in said if not message.calls_tools]
    with_text = {index for index, message in said if message.text.strip()}
    if turns == "all" and (chosen := with_text.union(answers[-1:])):
        return [
            _run(events[:index], message.text, run_id and f"{run_id}#{message.position}", [])
            for index, message in said
            if index in chosen
        ]

    last = answers[-1] if answers else len(events)
    notes = []
    if others := len(with_text - {last}):
        counted = "1 other message" if others == 1 else f"{others} other messages"
        notes.append(f"The transcript has other assistant text that was not checked ({counted}).")
    return [_run(events[:last], dict(said)[last].text if answers else None, run_id, notes)]


def _run(seen: Sequence[Event], answer: str | None, run_id: str | None, notes: list[str]) -> Run:
    user = list(_texts(seen, "user"))
    evidence = arrange_evidence(
        system=list(_texts(seen, "system")), user=user, invocations=_invocations(seen)
    )
    if unreadable := sorted({event.kind for event in seen if isinstance(event, Unreadable)}):
        notes = [*notes, f"Content that Sayso cannot read was not used as evidence: {', '.join(unreadable)}."]
    return Run(
        id=run_id, question=user[-1] if user else None, evidence=evidence, output=answer, notes=(*notes,)
    )


def _texts(events: Sequence[Event], role: str) -> Iterator[str]:
    """Retry feedback repeats the agent's own rejected words, so it is no evidence."""
    for event in events:
        text = event.text if isinstance(event, Message) and event.role == role else ""
        if text.strip() and not text.startswith(RETRY_OPENING):
            yield text


def _invocations(events: Sequence[Event]) -> list[Evidence]:
    pairing = _Pairing()
    for event in events:
        if isinstance(event, ToolCall):
            pairing.add_call(event)
        elif isinstance(event, ToolResult):
            pairing.add_result(event)
        elif isinstance(event, Message) and event.role == "assistant":
            pairing.begin_turn()
    return pairing.calls


class _Pairing:
    """Pairs results with calls by id or, without one, by tool and order. A call with no result is blank."""

    def __init__(self) -> None:
        self.calls: list[Evidence] = []
        self._answered: set[int] = set()
        self._waiting: defaultdict[tuple[str, str | None], deque[int]] = defaultdict(deque)
        self._turn_start = 0

    def begin_turn(self) -> None:
        self._turn_start = len(self.calls)

    def add_call(self, call: ToolCall) -> int:
        index = len(self.calls)
        self.calls.append(
            Evidence(call.id or f"call_{index + 1}", "invocation", "", call.tool, call.arguments)
        )
        for key in (("id", call.id), ("tool", call.tool), ("tool", None)):
            queue = self._waiting[key]
            if queue and queue[-1] < self._turn_start:
                queue.clear()  # An unanswered call of an earlier turn must not take this call's result.
            queue.append(index)
        return index

    def add_result(self, result: ToolResult) -> None:
        queue = self._waiting[("id", result.call_id) if result.call_id else ("tool", result.tool)]
        while queue and queue[0] in self._answered:
            queue.popleft()
        index = queue[0] if queue else self.add_call(ToolCall(result.call_id, result.tool, None))
        self._answered.add(index)
        failed = reports_error(result.text) if result.failed is None else result.failed
        self.calls[index] = replace(self.calls[index], text=result.text, status="error" if failed else "ok")
