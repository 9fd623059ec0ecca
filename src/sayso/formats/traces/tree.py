"""Sorts a trace's spans into the agent's own steps and those of the sub-agents that its tools ran."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate

from sayso.formats.traces.registry import step_of
from sayso.formats.traces.spans import Span, Step


@dataclass(eq=False)
class Placed:
    """A step, and where it stands in its trace."""

    span: Span
    step: Step
    above: "Placed | None"
    is_delegated: bool
    """Whether a tool ran it."""
    frame: "Placed | None"
    """The outermost agent or chain around it that recorded an output or an error."""

    @property
    def error(self) -> str | None:
        kind = self.span.attributes.get("error.type")
        return self.span.error if kind is None else self.span.error or str(kind)


def place_steps(parts: Iterable[Span]) -> list[Placed]:
    """Return the steps in order of their start, each once though several libraries recorded it."""
    spans: dict[object, Span] = {}
    for index, part in enumerate(parts):
        if (whole := spans.setdefault(index if part.id is None else part.id, part)) is not part:
            whole.absorb(part)
    children = defaultdict(list)
    for span in spans.values():
        children[span.parent if span.parent in spans and span.parent != span.id else None].append(span)

    steps: list[Placed] = []
    pending: list[tuple[Span, Placed | None]] = [(span, None) for span in reversed(children[None])]
    while pending:
        span, above = pending.pop()
        if step := step_of(span):
            steps.append(above := _placed(span, step, above))
        pending += [
            (child, above) for child in reversed(children.get(span.id, []) if span.id is not None else [])
        ]
    steps.sort(key=lambda each: (each.span.start, each.span.end))
    steps = _without_repeats(steps)
    _mark_calls_during_tools(steps)
    return steps


def _placed(span: Span, step: Step, above: Placed | None) -> Placed:
    if step.kind == "tool":
        step.tool = step.tool or span.name
    if above is None:
        return Placed(span, step, None, False, None)
    is_frame = above.step.kind == "other" and (above.step.output is not None or above.error is not None)
    frame = above.frame or (above if is_frame else None)
    return Placed(span, step, above, above.is_delegated or above.step.kind == "tool", frame)


def _without_repeats(steps: list[Placed]) -> list[Placed]:
    """A framework's span for a call may hold the provider's span for the same call."""
    repeats, inside = set(), Counter(each.above for each in steps)
    for inner in steps:
        outer = inner.above
        if outer is None or outer.step.kind != inner.step.kind:
            continue
        if inner.step.kind == "model":
            repeats.add(inner if inner.step.output is None and outer.step.output is not None else outer)
        elif inner.step.kind == "tool" and inner.step.tool == outer.step.tool and inside[outer] == 1:
            repeats.add(outer if outer.step.output is None and outer.error is None else inner)
    return [each for each in steps if each not in repeats]


def _ending_later(one: Span, other: Span) -> Span:
    return other if other.end > one.end else one


def _mark_calls_during_tools(steps: list[Placed]) -> None:
    """Some libraries put a sub-agent beside the tool that ran it, so that only the times tell."""
    tools = [each.span for each in steps if each.step.kind == "tool"]
    starts = [span.start for span in tools]
    longest = list(accumulate(tools, _ending_later))
    for each in steps:
        span = each.span
        if each.step.kind in ("model", "other") and (count := bisect_right(starts, span.start)):
            tool = longest[count - 1]
            is_during = span.start < span.end <= tool.end
            each.is_delegated |= is_during and tool.parent not in (span.parent, span.id)
