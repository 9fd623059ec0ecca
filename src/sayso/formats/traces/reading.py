"""Finds the conversation in a trace: which model call gave the answer, and what came before it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from sayso.formats.events import Event, Message, NoReply, Note, ToolCall
from sayso.formats.traces.payloads import read_documents, read_input, read_output
from sayso.formats.traces.spans import Span
from sayso.formats.traces.story import Story
from sayso.formats.traces.tree import Placed, place_steps
from sayso.gate.shapes import json_text
from sayso.records.errors import InputError

NO_GEN_AI = "found a trace export with no GenAI span; expected a model's, a tool's or an agent's span"
_SIDE_CALLS = Note("Model calls after the one that gave the trace's output were not checked.")
_OTHER_OUTPUT = Note("The trace's own output is not the last model call's, and was not checked.")


def traces_of(spans: Iterable[Span]) -> list[tuple[str, list[Placed]]]:
    """Return each trace's id and its steps, in order of their start. A trace with no step is left out."""
    by_trace: defaultdict[str, list[Span]] = defaultdict(list)
    for span in spans:
        by_trace[span.trace].append(span)
    found = [(name, steps) for name, parts in by_trace.items() if (steps := place_steps(parts))]
    return sorted(found, key=lambda trace: next((each.span.start for each in trace[1] if each.span.start), 0))


def read_trace(steps: Sequence[Placed]) -> list[Event]:
    """Return one trace's events. Of a sub-agent, only its tools' results and its documents are among them."""
    turns = [_Turn(each, read_input(each.step), _output_of(each)) for each in _speakers(steps)]
    story, closing = Story(_delegated_prompts(steps)), list[Event]()
    if turns and (frame := turns[-1].placed.frame):
        story.add_history(_missing_prompts(turns, frame))
        turns, closing = _up_to_the_output(turns, frame)
    by_step, last = {turn.placed: turn for turn in turns}, turns[-1] if turns else None
    # An answer comes at its span's end, after the tools that ran within the span.
    waiting: _Turn | None = None
    for each in steps:
        if waiting and each.span.start >= waiting.placed.span.end:
            break
        if each.step.kind == "tool":
            story.add_tool(each.step, each.error)
        elif each.step.kind == "retrieval":
            story.add_once(read_documents(each.step))
        elif turn := by_step.get(each):
            story.add_history(turn.input)
            if turn is last and turn.answer is not None:
                waiting = turn
            else:
                story.add_output(turn.output)
    if waiting:
        story.add_output(waiting.output)
    return [*story.events, *closing]


@dataclass
class _Turn:
    placed: Placed
    input: list[Event]
    output: list[Event]

    @property
    def answer(self) -> str | None:
        return _answer_in(self.output)


def _speakers(steps: Sequence[Placed]) -> list[Placed]:
    """The agent's own model calls or, where these were not recorded, the agent itself."""
    own = [each for each in steps if not each.is_delegated]
    models = [each for each in own if each.step.kind == "model"]
    if any(each.step.output is not None for each in models):
        return models
    agents = [each for each in own if each.step.kind == "other" and not each.frame]
    return [each for each in agents if each.step.output is not None] or models or agents[:1]


def _delegated_prompts(steps: Sequence[Placed]) -> set[str]:
    prompts: set[str] = set()
    for each in steps:
        if each.is_delegated and each.step.kind == "model":
            with suppress(InputError):
                said = read_input(each.step)
                prompts.update(e.text.strip() for e in said if isinstance(e, Message) and e.role == "user")
    return prompts - {""}


def _output_of(placed: Placed) -> list[Event]:
    if placed.error is None:
        return read_output(placed.step)
    return [*(read_output(placed.step) if placed.step.output else ()), NoReply("the model's call failed")]


def _answer_in(output: Sequence[Event]) -> str | None:
    """The text that an output ends with, unless it ends with a call."""
    last = next((each for each in reversed(output) if isinstance(each, Message | ToolCall)), None)
    return last.text.strip() if isinstance(last, Message) and last.role == "assistant" else None


def _missing_prompts(turns: Sequence[_Turn], frame: Placed) -> list[Event]:
    """The system prompt or the user's words, where only the span around the model calls has them."""
    has = {each.role for turn in turns for each in turn.input if isinstance(each, Message) and each.text}
    with suppress(InputError):
        given = read_input(frame.step)
        return [each for each in given if isinstance(each, Message) and each.role not in {*has, "assistant"}]
    return []


def _up_to_the_output(turns: list[_Turn], frame: Placed) -> tuple[list[_Turn], list[Event]]:
    """The output of the span around the model calls tells the answer from a title or a judge's note."""
    last, shown = turns[-1], list[Event]()
    if frame.error is not None:
        return turns, [NoReply("the agent stopped with an error")]
    with suppress(InputError):
        shown = read_output(frame.step)
    text = _answer_in(shown)
    if not text or text == last.answer:
        return turns, []
    if last.placed.step.output is None and last.placed.error is None:
        return [*turns[:-1], replace(last, output=shown)], []
    is_continued = any(
        isinstance(e, Message) and (e.role, e.text.strip()) == ("assistant", text) for e in last.input
    )
    gave_it = [index for index, turn in enumerate(turns) if turn.answer == text]
    if gave_it and not is_continued:
        return turns[: gave_it[-1] + 1], [_SIDE_CALLS]
    return turns, [] if last.answer is None or json_text([last.answer])[
        2:-2
    ] in text or last.answer in text else [_OTHER_OUTPUT]
