"""Checks the texts of a reply in OpenAI's Responses format, for the Agents SDK and the proxy."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from sayso.formats.transcripts.openai_responses import HOSTED_CALLS
from sayso.integrations._turn import Turn
from sayso.records import SaysoError

Json = dict[str, Any]
ENDINGS = ("response.completed", "response.incomplete", "response.failed")
_TEXT_KEYS = {"output_text": "text", "refusal": "refusal"}
_RUN_BY_THE_PROVIDER = {*HOSTED_CALLS, "image_generation_call"}


class UncheckableError(SaysoError):
    """A reply holds something for the end user that Sayso cannot read."""


def is_call(item: Json) -> bool:
    return str(item.get("type")).endswith(("_call", "_approval_request"))


def is_callers_call(item: Json) -> bool:
    """Whether the caller has to act on the item before the model can answer."""
    return is_call(item) and item["type"] not in _RUN_BY_THE_PROVIDER and item.get("execution") != "server"


async def checked_output(turn: Turn, items: Sequence[Json]) -> list[Json]:
    """Return a response's output, with each message as it may be shown."""
    turn.calls_tools |= any(map(is_callers_call, items))
    checked = []
    for place, item in enumerate(items):
        if item.get("type") == "message":
            said = [each for each in items[:place] if each.get("type") != "message"]
            is_aside = item.get("phase") == "commentary" or any(map(is_call, items[place:]))
            parts = [await _checked_part(turn, part, said, is_aside) for part in item.get("content") or ()]
            item = {**item, "content": parts}
        checked.append(item)
    return checked


async def _checked_part(turn: Turn, part: Json, said: Sequence[Json], is_aside: bool) -> Json:
    if (key := _TEXT_KEYS.get(part.get("type", ""))) is None:
        raise UncheckableError("the reply has a message part that is not text")
    if not (written := part.get(key) or "").strip():
        return part
    message = {"type": "message", "role": "assistant", "content": [part]}
    is_typed = None if key == "text" else False
    shown = await turn.awhole(written, [*said, message], is_aside=is_aside, is_typed=is_typed)
    if shown == written:
        return part
    # Both spell out, or point into, the text as it was written.
    return {**part, key: shown, **{name: [] for name in ("annotations", "logprobs") if part.get(name)}}


@dataclass
class _Part:
    """A text that is being streamed."""

    delta: Json
    is_aside: bool
    written: list[str] = field(default_factory=list)
    shown: list[str] = field(default_factory=list)

    def show(self, text: str) -> list[Json]:
        self.shown.append(text)
        return [{**self.delta, "delta": text, "logprobs": []}] if text else []


class ResponseEvents:
    """Turns one response's events into those that may be shown."""

    def __init__(self, turn: Turn) -> None:
        self._turn = turn
        self.output: list[Json] = []
        """The finished items, as the model wrote them."""
        self._parts: dict[object, _Part] = {}
        self._open: _Part | None = None
        self._held: list[Json] = []
        """What repeats the open text. It waits until what follows shows whether that text is the answer."""
        self._is_commentary = False

    async def take(self, event: Json) -> list[Json]:
        kind, item = event.get("type"), event.get("item") or {}
        if kind == "response.output_text.delta":
            return await self._feed(event)
        if kind == "response.refusal.delta":
            return []
        if kind in ("response.failed", "error"):
            return [_without_messages(event)]
        if kind in ENDINGS:
            self.output = event["response"].get("output") or self.output
            return [*await self._close(), *await self._checked(event)]
        if kind == "response.output_item.added":
            self._turn.calls_tools |= is_callers_call(item)
            closed = await self._close(is_aside=is_call(item))
            self._is_commentary = item.get("phase") == "commentary"
            return [*closed, *await self._checked(event)]
        if kind == "response.content_part.added":
            return [*await self._close(), *await self._checked(event)]
        if kind == "response.output_item.done":
            self.output.append(item)
        if self._open and _repeats_text(event):
            self._held.append(event)
            return []
        return await self._checked(event)

    @property
    def _said(self) -> list[Json]:
        return [item for item in self.output if item.get("type") != "message"]

    async def _feed(self, event: Json) -> list[Json]:
        part = self._parts.setdefault(_place(event), _Part(event, self._is_commentary))
        closed = [] if part is self._open else await self._close()
        self._open = part
        part.written.append(event["delta"])
        return [*closed, *part.show(await self._turn.afeed(event["delta"], self._said))]

    async def _close(self, *, is_aside: bool = False) -> list[Json]:
        part, held, self._open, self._held = self._open, self._held, None, []
        if part is None:
            return []
        events = part.show(await self._turn.aend(self._said, is_aside=is_aside or part.is_aside))
        self._turn.shown_for["".join(part.written)] = "".join(part.shown)
        for event in held:
            events += await self._checked(event)
        return events

    async def _checked(self, event: Json) -> list[Json]:
        """Every event that can hold a message's text has it checked, whether or not it came in deltas."""
        kind = event.get("type")
        if kind == "response.output_text.annotation.added":
            part = self._parts.get(_place(event))
            return [event] if part is None or "".join(part.written) == "".join(part.shown) else []
        if kind == "response.output_text.done":
            done = await self._part({**event, "type": "output_text"})
            return [{**done, "type": kind}]
        if kind == "response.refusal.done":
            done = {**await self._part({**event, "type": "refusal"}), "type": kind}
            delta = {key: value for key, value in done.items() if key != "refusal"}
            return [{**delta, "type": "response.refusal.delta", "delta": done["refusal"]}, done]
        if (event.get("part") or {}).get("type") in _TEXT_KEYS:
            return [{**event, "part": await self._part(event["part"])}]
        if (event.get("item") or {}).get("type") == "message":
            return [{**event, "item": (await checked_output(self._turn, [*self._said, event["item"]]))[-1]}]
        if output := (event.get("response") or {}).get("output"):
            return [
                {
                    **event,
                    "response": with_output(event["response"], await checked_output(self._turn, output)),
                }
            ]
        return [event]

    async def _part(self, part: Json) -> Json:
        return await _checked_part(self._turn, part, self._said, self._is_commentary)


def with_output(response: Json, output: list[Json]) -> Json:
    """Some servers repeat the answer in `output_text`."""
    parts = [part for item in output if item.get("type") == "message" for part in item["content"]]
    repeated = "".join(part.get("text") or "" for part in parts)
    return {
        **response,
        "output": output,
        **({"output_text": repeated} if response.get("output_text") else {}),
    }


def _place(event: Json) -> object:
    return event.get("output_index"), event.get("content_index")


def _repeats_text(event: Json) -> bool:
    return (
        str(event.get("type")).startswith(("response.output_text.", "response.refusal."))
        or (event.get("part") or {}).get("type") in _TEXT_KEYS
        or (event.get("item") or {}).get("type") == "message"
    )


def _without_messages(event: Json) -> Json:
    if not (output := (event.get("response") or {}).get("output")):
        return event
    others = [item for item in output if item.get("type") != "message"]
    return {**event, "response": with_output(event["response"], others)}
