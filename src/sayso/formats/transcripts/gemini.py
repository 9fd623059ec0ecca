"""Reads Gemini's contents and candidates, and the steps of its Interactions API."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from sayso.formats.events import (
    Cited,
    Event,
    Message,
    Passage,
    Role,
    ToolCall,
    ToolResult,
    Unreadable,
)
from sayso.formats.nodes import Node
from sayso.formats.transcripts.citations import ByteOffsets
from sayso.formats.transcripts.content import Content, blocks_of, content_for
from sayso.formats.transcripts.results import read_result

KEYS = (
    "parts grounding_metadata safety_ratings citation_metadata url_context_metadata logprobs_result "
    "finish_message usage_metadata"
)
_SPEAKERS: dict[str, Role] = {"user_input": "user", "system_input": "system", "model_output": "assistant"}
_CALLS = (
    "function_call",
    "code_execution_call",
    "url_context_call",
    "google_search_call",
    "mcp_server_tool_call",
)
_MEDIA = ("inline_data", "file_data")


def recognises(message: Node) -> bool:
    is_candidate = not message.has("role") and (
        message.object("content").has("parts") or message.has("finish_reason")
    )
    is_call = message.get("type") in _CALLS and not message.has("call_id")  # OpenAI's have one.
    is_step = is_call or message.text("type") in (*_SPEAKERS, "function_result")
    return message.has("parts") or is_candidate or is_step


def read_message(message: Node, position: int) -> Iterator[Event]:
    """Yield what happened in one content, candidate or step."""
    if message.has("type") and not message.has("parts"):
        yield from _read_step(message, position)
        return
    turn = message if message.has("parts", "role") else message.child("content")
    if not turn.has("parts") and not message.has("finish_reason"):
        raise turn.fault("parts", "is missing")
    default = "user" if turn is message else "model"
    speaker = (
        turn.one_of("role", "user", "model", "system", "tool", "function") if turn.get("role") else default
    )
    role: Role = "assistant" if speaker == "model" else "system" if speaker == "system" else "user"

    content, calls, starts = content_for(role), list[ToolCall](), list[int]()
    for part in blocks_of(turn, "parts"):
        starts.append(content.length)
        if call := part.child("function_call"):
            calls.append(ToolCall(call.name("id"), call.name("name"), call.text("args") or None))
        else:
            yield from _read_part(part, content)
    if grounding := message.child("grounding_metadata"):
        yield from _read_grounding(grounding, content, starts, position)
    for event in content.events(role, position):
        yield replace(event, continues=role == "assistant") if isinstance(event, Message) else event
    yield from calls


def _read_part(part: Node, content: Content) -> Iterator[Event]:
    if response := part.child("function_response", "tool_response"):
        yield from _read_response(response)
    elif call := part.child("tool_call"):
        yield ToolCall(call.name("id"), call.name("tool_name", "tool_type"), call.text("args") or None)
    elif code := part.child("executable_code"):
        yield ToolCall(code.name("id"), "code_execution", code.text("code"))
    elif ran := part.child("code_execution_result"):
        failed = ran.get("outcome") not in (None, "OUTCOME_OK")
        yield from read_result(
            ran,
            "output",
            call_id=ran.name("id"),
            tool="code_execution",
            failed=failed,
            has_returned=ran.has("outcome"),
        )
    elif media := part.child(*_MEDIA):
        content.add_unreadable("file", media)
    elif part.get("text") is not None:
        if not part.get("thought"):
            content.add_text(part.text("text"))
    elif not part.get("thought", "thought_signature"):
        content.add_block(part)


def _read_response(response: Node) -> Iterator[Event]:
    """`response` holds `output`, `result` or `error` alone, or else it is the value."""
    attached = Content()
    for part in response.children("parts"):
        attached.add_unreadable("file", part.child(*_MEDIA))
    yield from attached.unreadable
    holder, key, value = response, "response", response.get("response")
    filled = (
        [name for name, member in value.items() if member is not None] if isinstance(value, Mapping) else []
    )
    if filled in (["output"], ["result"], ["error"]):
        holder, key = response.child("response"), filled[0]
    failed = True if key == "error" else None
    is_running = bool(response.get("will_continue"))
    for event in read_result(
        holder, key, call_id=response.name("id"), tool=response.name("name"), failed=failed
    ):
        if isinstance(event, ToolResult) and (is_running or attached.unreadable):
            event = replace(
                event, text=event.text if value else "", more_follows=is_running, is_partly_hidden=True
            )
        yield event


def _read_grounding(grounding: Node, content: Content, starts: list[int], position: int) -> Iterator[Event]:
    chunks = list(grounding.children("grounding_chunks"))
    for index, chunk in enumerate(chunks):
        source = chunk.child("retrieved_context", "maps", "web", "image")
        if text := source.text("text") or source.child("rag_chunk").text("text"):
            yield Passage(text, source.text("title"), (f"chunk {index} of message {position}",))
        else:
            yield Unreadable(f"grounding source with no text ({source.text('title', 'uri') or index})")

    answer = content.text
    to_characters = ByteOffsets(answer)
    for support in grounding.children("grounding_supports"):
        segment = support.child("segment")
        part = segment.number("part_index") or 0
        base = to_characters.bytes_before(starts[part]) if part < len(starts) else 0
        start, end = (
            to_characters(base + (segment.number(key) or 0)) for key in ("start_index", "end_index")
        )
        if (text := segment.text("text")) and answer[start:end] != text:
            if (start := answer.find(text)) < 0:
                continue
            end = start + len(text)
        for index in support.items("grounding_chunk_indices"):
            is_dangling = index not in range(len(chunks))
            content.cited.append(Cited(start, end, f"chunk {index} of message {position}", "", is_dangling))


def _read_step(step: Node, position: int) -> Iterator[Event]:
    kind = step.text("type")
    if role := _SPEAKERS.get(kind):
        content = content_for(role)
        for block in blocks_of(step, "content"):
            # Its annotations name pages whose text is not in the log.
            content.add_block(Node({**block.members, "annotations": None}, block.where))
        yield from content.events(role, position)
    elif kind.endswith("_call"):
        tool = step.name("name") or kind.removesuffix("_call")
        yield ToolCall(step.name("id", "call_id"), tool, step.text("arguments") or None)
    elif kind == "google_search_result":
        yield Unreadable("web search results that are not in the log")
    elif kind.endswith("_result"):
        flag = step.get("is_error")
        failed = None if flag is None else bool(flag)
        yield from read_result(
            step, "result", call_id=step.name("call_id"), tool=step.name("name"), failed=failed
        )
    elif kind != "thought":
        yield Unreadable(f"{kind} step")
