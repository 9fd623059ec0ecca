"""Stands between a LangChain model and the callbacks that show its words, and passes on what is cleared."""

from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar
from uuid import UUID

from langchain_core.callbacks import AsyncCallbackHandler, BaseCallbackHandler, BaseCallbackManager
from langchain_core.callbacks.manager import ahandle_event, handle_event
from langchain_core.messages import AIMessage, AIMessageChunk
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, LLMResult
from langchain_core.runnables.config import ensure_config, var_child_runnable_config
from langchain_core.tracers.base import AsyncBaseTracer, BaseTracer

from sayso.integrations._turn import Turn

_Message = TypeVar("_Message", bound=AIMessage)
_Event = tuple[str, str, tuple[Any, ...], dict[str, Any]]
"""A callback's name, the flag by which a handler ignores it, and its arguments."""
_DEAF = (BaseCallbackHandler.on_llm_new_token, AsyncCallbackHandler.on_llm_new_token)
_REPEAT_THE_TEXT = ("audio", "logprobs", "parsed", "refusal")


def with_text(message: _Message, text: str) -> _Message:
    """Return the message with other text in place of its own. Its reasoning and its calls stay."""
    content: str | list[Any] = text
    if not isinstance(message.content, str):
        places = [at for at, block in enumerate(message.content) if _is_text(block)]
        content = [block for block in message.content if not _is_text(block)]
        if text:
            first = message.content[places[0]] if places else {}
            kept = {key: first[key] for key in ("id", "index") if isinstance(first, dict) and key in first}
            content.insert(places[0] if places else len(content), {"type": "text", "text": text, **kept})
    rest = {
        name: {key: value for key, value in getattr(message, name).items() if key not in _REPEAT_THE_TEXT}
        for name in ("additional_kwargs", "response_metadata")
    }
    return message.model_copy(update={"content": content, **rest})


def _is_text(block: object) -> bool:
    return not isinstance(block, dict) or block.get("type") == "text"


def _asks_for_tokens(handler: BaseCallbackHandler) -> bool:
    """This is how a model knows to stream. The graph's streams and `astream_events` have it."""
    return hasattr(handler, "tap_output_iter")


def _shows_text(handler: BaseCallbackHandler) -> bool:
    """A tracer keeps a record for developers, so it gets what the model really wrote."""
    is_tracer = isinstance(handler, BaseTracer | AsyncBaseTracer)
    return _asks_for_tokens(handler) or not (is_tracer or type(handler).on_llm_new_token in _DEAF)


@dataclass
class _ModelRun:
    """One call of a model. A middleware may make several in a step, and the last gives the answer."""

    turn: Turn
    ids: dict[str, Any]
    last_text: AIMessageChunk | None = None
    waiting: str = ""
    shown: str = ""
    result: LLMResult | None = None
    is_streaming: bool = False


@dataclass
class Screen:
    """Holds back the end of each model run until the step is settled, and then ends it with `shipped`."""

    new_turn: Callable[[], Turn]
    streams_text: bool
    shipped: AIMessage | None = None
    audience: list[BaseCallbackHandler] = field(default_factory=list)
    _runs: dict[UUID, _ModelRun] = field(default_factory=dict)

    @property
    def turn(self) -> Turn | None:
        """That of the last model that ran, if any did."""
        return next((run.turn for run in reversed(self._runs.values())), None)

    @contextmanager
    def raised(self) -> Iterator[Self]:
        try:
            with self._in_place(_Relay, _StreamingRelay):
                yield self
        finally:
            self.tell(self._endings())

    @asynccontextmanager
    async def araised(self) -> AsyncIterator[Self]:
        try:
            with self._in_place(_AsyncRelay, _AsyncStreamingRelay):
                yield self
        finally:
            await self.atell(self._endings())

    @contextmanager
    def _in_place(self, plain: Callable[[Self], Any], streaming: Callable[[Self], Any]) -> Iterator[None]:
        config = ensure_config()
        given = config.get("callbacks") or []
        manager = (
            given.copy()
            if isinstance(given, BaseCallbackManager)
            else BaseCallbackManager(given[:], given[:])
        )
        self.audience = [handler for handler in manager.handlers if _shows_text(handler)]
        for handler in self.audience:
            manager.remove_handler(handler)
        manager.add_handler((streaming if any(map(_asks_for_tokens, self.audience)) else plain)(self))
        token = var_child_runnable_config.set({**config, "callbacks": manager})
        try:
            yield
        finally:
            var_child_runnable_config.reset(token)

    def tell(self, events: list[_Event]) -> None:
        for name, flag, arguments, keywords in events:
            handle_event(self.audience, name, flag, *arguments, **keywords)

    async def atell(self, events: list[_Event]) -> None:
        for name, flag, arguments, keywords in events:
            await ahandle_event(self.audience, name, flag, *arguments, **keywords)

    def started(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> list[_Event]:
        ids = {key: keywords.get(key) for key in ("run_id", "parent_run_id", "tags")}
        self._runs[keywords["run_id"]] = _ModelRun(self.new_turn(), ids)
        return [("on_chat_model_start", "ignore_chat_model", arguments, keywords)]

    def listening(self, run_id: UUID) -> Turn | None:
        """The turn to feed a run's text to, unless that text has to wait for its end."""
        run = self._runs.get(run_id)
        return run.turn if run and self.audience and self.streams_text else None

    def streamed(self, run_id: UUID, chunk: AIMessageChunk, cleared: str) -> list[_Event]:
        run = self._runs.get(run_id)
        if run is None or run.turn.is_typed:  # The arguments of a call may be the answer.
            return []
        run.is_streaming, run.waiting = True, run.waiting + cleared
        run.last_text = chunk if chunk.text else run.last_text
        text = ""
        if not run.turn.may_go_back:
            text, run.shown, run.waiting = run.waiting, run.shown + run.waiting, ""
        return [_token(run, with_text(chunk, text).model_copy(update={"chunk_position": None}))]

    def ended(self, run_id: UUID, result: LLMResult) -> None:
        if run := self._runs.get(run_id):
            run.result = result

    def failed(self, error: BaseException, keywords: dict[str, Any]) -> list[_Event]:
        run = self._runs.pop(keywords["run_id"], None)
        return [("on_llm_error", "ignore_llm", (error,), run.ids)] if run else []

    def _endings(self) -> list[_Event]:
        events: list[_Event] = []
        for run in self._runs.values():
            if run.result is None or not isinstance(first := run.result.generations[0][0], ChatGeneration):
                continue
            message = self.shipped if run.turn is self.turn else None
            if message is None:
                usage = getattr(first.message, "usage_metadata", None)
                message = AIMessage(run.shown, id=first.message.id, usage_metadata=usage)
            if run.is_streaming:
                rest = message.text.removeprefix(run.shown) if message.text.startswith(run.shown) else ""
                content = with_text(run.last_text, rest).content if run.last_text else rest
                blocks = content if isinstance(content, str) else list(filter(_is_text, content))
                events.append(
                    _token(run, AIMessageChunk(content=blocks, id=first.message.id, chunk_position="last"))
                )
            result = run.result.model_copy(update={"generations": [[ChatGeneration(message=message)]]})
            events.append(("on_llm_end", "ignore_llm", (result,), run.ids))
        return events


def _token(run: _ModelRun, chunk: AIMessageChunk) -> _Event:
    keywords = {**run.ids, "chunk": ChatGenerationChunk(message=chunk)}
    return "on_llm_new_token", "ignore_llm", (str(chunk.text),), keywords


def _chunk(token: object, keywords: dict[str, Any]) -> AIMessageChunk:
    message = getattr(keywords.get("chunk"), "message", None)
    return message if isinstance(message, AIMessageChunk) else AIMessageChunk(content=str(token))


class _Relay(BaseCallbackHandler):
    raise_error = run_inline = True

    def __init__(self, screen: Screen) -> None:
        self._screen = screen

    def on_chat_model_start(self, *arguments: Any, **keywords: Any) -> None:
        self._screen.tell(self._screen.started(arguments, keywords))

    def on_llm_new_token(self, token: Any, **keywords: Any) -> None:
        chunk, turn = _chunk(token, keywords), self._screen.listening(keywords["run_id"])
        cleared = turn.feed(str(chunk.text)) if turn else ""
        self._screen.tell(self._screen.streamed(keywords["run_id"], chunk, cleared))

    def on_llm_end(self, response: LLMResult, **keywords: Any) -> None:
        self._screen.ended(keywords["run_id"], response)

    def on_llm_error(self, error: BaseException, **keywords: Any) -> None:
        self._screen.tell(self._screen.failed(error, keywords))


class _AsyncRelay(AsyncCallbackHandler):
    raise_error = run_inline = True

    def __init__(self, screen: Screen) -> None:
        self._screen = screen

    async def on_chat_model_start(self, *arguments: Any, **keywords: Any) -> None:
        await self._screen.atell(self._screen.started(arguments, keywords))

    async def on_llm_new_token(self, token: Any, **keywords: Any) -> None:
        chunk, turn = _chunk(token, keywords), self._screen.listening(keywords["run_id"])
        cleared = await turn.afeed(str(chunk.text)) if turn else ""
        await self._screen.atell(self._screen.streamed(keywords["run_id"], chunk, cleared))

    async def on_llm_end(self, response: LLMResult, **keywords: Any) -> None:
        self._screen.ended(keywords["run_id"], response)

    async def on_llm_error(self, error: BaseException, **keywords: Any) -> None:
        await self._screen.atell(self._screen.failed(error, keywords))


class _AsksForTokens:
    def tap_output_iter(self, run_id: UUID, output: Any) -> Any:
        return output

    tap_output_aiter = tap_output_iter


class _StreamingRelay(_Relay, _AsksForTokens):
    pass


class _AsyncStreamingRelay(_AsyncRelay, _AsksForTokens):
    pass
