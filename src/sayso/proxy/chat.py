"""OpenAI's Chat Completions."""

from dataclasses import dataclass, field
from typing import Any

from sayso.integrations._responses import Json, UncheckableError
from sayso.integrations._turn import Turn
from sayso.proxy.route import Turns, asks_for_json

# Where OpenAI, vLLM and others spell a choice's text out again.
_REPEAT_THE_TEXT = ("logprobs", "token_ids", "text")


class Chat:
    path, format, history_key, names_events = "/chat/completions", "openai-chat", "messages", False

    def why_uncheckable(self, request: Json) -> str | None:
        wants_audio = request.get("audio") or request.get("modalities") not in (None, [], ["text"])
        return "only text can be checked: leave out audio and modalities" if wants_audio else None

    def history(self, request: Json) -> list[object]:
        return list(request["messages"])

    def system(self, request: Json) -> str:
        return ""

    def is_typed(self, request: Json) -> bool:
        return asks_for_json(request.get("response_format"))

    def can_retry(self, request: Json) -> bool:
        return request.get("n") in (None, 1)

    async def checked(self, reply: Json, turns: Turns) -> Json:
        if not isinstance(choices := reply.get("choices"), list):
            raise UncheckableError("the reply has no choices")
        return {**reply, "choices": [await _checked(each, turns(at)) for at, each in enumerate(choices)]}

    def events(self, turns: Turns) -> "_Chunks":
        return _Chunks(turns)

    def may_be_last(self, event: Json) -> bool:
        return all(
            choice.get("finish_reason") or not choice.get("delta") for choice in event.get("choices") or ()
        )


def _calls_tools(message: Json) -> bool:
    return bool(message.get("tool_calls") or message.get("function_call"))


def _require_text(message: object) -> Json:
    if not isinstance(message, dict) or message.get("audio"):
        raise UncheckableError("a choice is not a message of text")
    if not all(isinstance(message.get(key), str | None) for key in ("content", "refusal")):
        raise UncheckableError("a choice's content is not a string")
    return message


def _without_repeats(choice: Json, keys: tuple[str, ...] = _REPEAT_THE_TEXT) -> Json:
    return {**choice, **{key: None for key in keys if choice.get(key)}}


async def _checked(choice: Json, turn: Turn) -> Json:
    message = _require_text(choice.get("message"))
    turn.calls_tools, shown = _calls_tools(message), dict(message)
    if (message.get("content") or "").strip():
        said = [] if turn.calls_tools else [{**message, "role": "assistant"}]
        shown["content"] = await turn.awhole(message["content"], said) or None
    if (message.get("refusal") or "").strip():
        shown["refusal"] = await turn.awhole(message["refusal"], is_typed=False)
    if shown == message:
        return choice
    return {**_without_repeats(choice), "message": _without_repeats(shown, ("annotations", "parsed"))}


@dataclass
class _Choice:
    turn: Turn
    refusal: str = ""
    annotations: list[Any] = field(default_factory=list)
    """They point into the text as it was written, so they wait until it is known to be unchanged."""
    has_ended: bool = False

    async def end(self) -> Json:
        """Return the rest of the delta."""
        rest: Json = {"content": await self.turn.aend()}
        if self.refusal.strip():
            rest["refusal"] = await self.turn.awhole(self.refusal, is_typed=False)
        if all(written == shown for written, shown in self.turn.shown_for.items()):
            rest["annotations"] = self.annotations
        self.refusal, self.annotations = "", []
        return {key: value for key, value in rest.items() if value}


class _Chunks:
    def __init__(self, turns: Turns) -> None:
        self._turns, self._choices = turns, dict[int, _Choice]()
        self._envelope: Json = {}
        self._is_done = False

    @property
    def is_complete(self) -> bool:
        return self._is_done or (bool(self._choices) and all(c.has_ended for c in self._choices.values()))

    async def take(self, event: Json) -> list[Json]:
        if not event.keys() & {"choices", "usage"}:
            raise UncheckableError("a chunk has no choices")
        if not event.get("choices"):
            return [event]
        self._envelope = {key: event[key] for key in ("id", "object", "created", "model") if key in event}
        before, choices = [], []
        for choice in event["choices"]:
            shown, rest = await self._take_choice(choice)
            choices.append(shown)
            before += self._chunk(choice.get("index", 0), rest)
        return [*before, {**event, "choices": choices}]

    async def done(self) -> list[Json]:
        self._is_done = True
        chunks = []
        for index, own in self._choices.items():
            # Without a finishing chunk there would be none to carry the verdict.
            chunks += self._chunk(index, await own.end() or ({} if own.has_ended else {"content": ""}))
        return chunks

    async def _take_choice(self, choice: Json) -> tuple[Json, Json]:
        """Return the choice as it may be shown, and a delta to send before it."""
        index, delta = choice.get("index", 0), dict(_require_text(choice.get("delta") or {}))
        own = self._choices.setdefault(index, _Choice(self._turns(index)))
        has_text = bool(delta.get("content") or delta.get("refusal"))
        if delta.get("content"):
            delta["content"] = await own.turn.afeed(delta["content"])
        if delta.get("refusal"):
            own.refusal, delta["refusal"] = own.refusal + delta["refusal"], None
        if delta.get("annotations"):
            own.annotations += delta.pop("annotations")
        own.turn.calls_tools |= _calls_tools(delta)
        own.has_ended |= bool(choice.get("finish_reason"))
        rest = await own.end() if own.has_ended or _calls_tools(delta) else {}
        if has_text or (rest and delta.get("role")):
            text = (delta.get("content") or "") + rest.get("content", "")
            delta, rest = {**delta, **rest, "content": text}, {}
        # A message beside the delta is the text so far.
        repeats = (*_REPEAT_THE_TEXT, "message") if has_text else ("text", "message")
        return {**_without_repeats(choice, repeats), **({"delta": delta} if "delta" in choice else {})}, rest

    def _chunk(self, index: int, delta: Json) -> list[Json]:
        choice = {"index": index, "delta": delta, "finish_reason": None}
        return [{**self._envelope, "choices": [choice]}] if delta else []
