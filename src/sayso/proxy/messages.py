"""Anthropic's Messages."""

import json
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field

from sayso.integrations._responses import Json, UncheckableError
from sayso.integrations._turn import Blocks, Turn
from sayso.proxy.route import Turns, asks_for_json

_PAUSES = ("tool_use", "pause_turn")
_BLOCKS = Blocks[Json](
    text_of=lambda block: block["text"] if block.get("type") == "text" else None,
    is_call=lambda block: str(block.get("type")).endswith("tool_use"),
    with_text=lambda block, text: {"type": "text", "text": text},
    as_message=lambda blocks: {"role": "assistant", "content": blocks},
)


class Messages:
    path, format, history_key, names_events = "/messages", "anthropic", "messages", True

    def why_uncheckable(self, request: Json) -> str | None:
        return None

    def history(self, request: Json) -> list[object]:
        return list(request["messages"])

    def system(self, request: Json) -> str:
        given = request.get("system")
        if not isinstance(given, list):
            return str(given or "")
        return "\n\n".join(str(block.get("text", "")) for block in given if isinstance(block, dict))

    def is_typed(self, request: Json) -> bool:
        config = request.get("output_config")
        wanted = config.get("format") if isinstance(config, dict) else None
        return asks_for_json(wanted or request.get("output_format"))

    def can_retry(self, request: Json) -> bool:
        return True

    async def checked(self, reply: Json, turns: Turns) -> Json:
        if not isinstance(blocks := reply.get("content"), list):
            raise UncheckableError("the reply has no content")
        turn = turns(0)
        turn.calls_tools = reply.get("stop_reason") in _PAUSES or any(
            b.get("type") == "tool_use" for b in blocks
        )
        return {**reply, "content": await _BLOCKS.checked(turn, blocks)}

    def events(self, turns: Turns) -> "_Events":
        return _Events(turns(0))

    def may_be_last(self, event: Json) -> bool:
        return event.get("type") == "message_stop"


@dataclass
class _Text:
    """A text block. It begins only once it has something to show, since the API refuses an empty one."""

    start: Json
    unshown: int = 0
    citations: list[Json] = field(default_factory=list)
    index: int | None = None


class _Events:
    """Citations cut a sentence into several blocks. Those of a text that passes stay as they were."""

    def __init__(self, turn: Turn) -> None:
        self._turn, self.is_complete = turn, False
        self._texts: deque[_Text] = deque()
        self._unshown, self._is_faithful = "", True
        self._count = 0
        self._others: dict[int, tuple[int, Json, list[str]]] = {}
        """By the upstream's index, each other block's own index, its start and the JSON of its input."""

    async def take(self, event: Json) -> list[Json]:
        kind = event.get("type")
        if kind is None or (kind == "message_start" and event["message"].get("content")):
            raise UncheckableError("an event is not one of the Messages API")
        if kind == "content_block_start":
            return await self._start(event)
        if kind in ("message_delta", "message_stop"):
            self.is_complete |= kind == "message_stop"
            self._turn.calls_tools |= event.get("delta", {}).get("stop_reason") in _PAUSES
            return [*await self._end_text(), event]
        if kind not in ("content_block_delta", "content_block_stop"):
            return [event]
        delta = event.get("delta", {})
        if delta.get("type") == "text_delta":
            return await self._feed(delta["text"])
        if other := self._others.get(event["index"]):
            other[2].append(delta.get("partial_json", ""))
            return [{**event, "index": other[0]}]
        if delta and self._texts:
            self._texts[-1].citations.append(event)
        return []

    async def done(self) -> list[Json]:
        return []

    async def _start(self, event: Json) -> list[Json]:
        block = event["content_block"]
        if block.get("type") == "text":
            self._texts.append(_Text({**event, "content_block": {**block, "text": ""}}))
            return await self._feed(block.get("text") or "")
        self._turn.calls_tools |= block.get("type") == "tool_use"
        ended = await self._end_text(is_aside=_BLOCKS.is_call(block))
        self._others[event["index"]] = (index := self._next_index(), block, [])
        return [*ended, {**event, "index": index}]

    def _said(self) -> list[object]:
        blocks = []
        for _, block, pieces in self._others.values():
            with suppress(ValueError):
                block = {**block, "input": json.loads("".join(pieces))} if "input" in block else block
            blocks.append(block)
        return [_BLOCKS.as_message(blocks)] if blocks else []

    async def _feed(self, text: str) -> list[Json]:
        if not self._texts:
            raise UncheckableError("text came outside a text block")
        self._texts[-1].unshown += len(text)
        self._unshown += text
        return self._show(await self._turn.afeed(text, self._said()))

    async def _end_text(self, *, is_aside: bool = False) -> list[Json]:
        if not self._texts:
            return []
        events = self._show(await self._turn.aend(self._said(), is_aside=is_aside))
        self._is_faithful &= not self._unshown
        while self._texts:
            events += self._stop(self._texts.popleft())
        self._unshown, self._is_faithful = "", True
        return events

    def _show(self, cleared: str) -> list[Json]:
        self._is_faithful &= self._unshown.startswith(cleared)
        self._unshown, events = self._unshown[len(cleared) :], []
        while cleared:
            block, has_next = self._texts[0], self._is_faithful and len(self._texts) > 1
            size = block.unshown if has_next else len(cleared)
            piece, cleared = cleared[:size], cleared[size:]
            if piece and block.index is None:
                block.index = self._next_index()
                events.append({**block.start, "index": block.index})
            if piece:
                delta = {"type": "text_delta", "text": piece}
                events.append({"type": "content_block_delta", "index": block.index, "delta": delta})
            block.unshown -= len(piece)
            if has_next and block.unshown == 0:
                events += self._stop(self._texts.popleft())
        return events

    def _stop(self, block: _Text) -> list[Json]:
        if block.index is None:
            return []
        events = [*(block.citations if self._is_faithful else ()), {"type": "content_block_stop"}]
        return [{**event, "index": block.index} for event in events]

    def _next_index(self) -> int:
        self._count += 1
        return self._count - 1
