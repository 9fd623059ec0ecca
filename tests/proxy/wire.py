"""Writes a scripted reply as each API would. A reply is a list of texts and `CALL`s."""

import json

from tests.integrations.shop import words

CALL = object()
ARGUMENTS = '{"item": "lamp"}'


def chat(reply, choices=1):
    def message(parts):
        text = "".join(part for part in parts if part is not CALL)
        call = {"id": "call_2", "type": "function", "function": {"name": "price", "arguments": ARGUMENTS}}
        return {
            "role": "assistant",
            "content": text or None,
            **({"tool_calls": [call]} if CALL in parts else {}),
        }

    each = [reply] if choices == 1 else [[text] for text in reply]
    return {
        "id": "1",
        "object": "chat.completion",
        "created": 1,
        "model": "m",
        "novel": 7,
        "usage": {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15},
        "choices": [
            {
                "index": index,
                "message": (said := message(parts)),
                "logprobs": said["content"] and {"content": [{"token": said["content"], "logprob": 0}]},
                "finish_reason": "tool_calls" if CALL in parts else "stop",
            }
            for index, parts in enumerate(each)
        ],
    }


def chat_events(whole):
    envelope = {**whole, "object": "chat.completion.chunk", "usage": None}
    lanes = []
    for choice in whole["choices"]:
        said, index = choice["message"], choice["index"]
        deltas = [
            {"role": "assistant", "content": ""},
            *({"content": w} for w in words(said["content"] or "")),
        ]
        deltas += [{"tool_calls": [{**call, "index": 0}]} for call in said.get("tool_calls", ())]
        lane = [
            {
                "index": index,
                "delta": d,
                "logprobs": (
                    d.get("content")
                    and {"content": [{"token": d["content"], "logprob": 0, "top_logprobs": []}]}
                )
                or None,
            }
            for d in deltas
        ]
        lanes.append([*lane, {"index": index, "delta": {}, "finish_reason": choice["finish_reason"]}])
    for step in range(max(map(len, lanes))):
        yield from ({**envelope, "choices": lane[step : step + 1]} for lane in lanes if step < len(lane))
    yield {**envelope, "choices": [], "usage": whole["usage"]}
    yield "[DONE]"


def responses(reply):
    def item(place, part):
        if part is CALL:
            return {
                "type": "function_call",
                "id": "fc",
                "call_id": "call_2",
                "name": "price",
                "arguments": ARGUMENTS,
            }
        if isinstance(part, dict):
            return part
        content = [{"type": "output_text", "text": part, "annotations": []}]
        return {
            "type": "message",
            "id": f"m{place}",
            "role": "assistant",
            "status": "completed",
            "content": content,
        }

    output = [item(*each) for each in enumerate(reply)]
    usage = {"input_tokens": 10, "output_tokens": 5, "total_tokens": 15}
    return {
        "id": "1",
        "object": "response",
        "status": "completed",
        "output": output,
        "usage": usage,
        "novel": 7,
    }


def responses_events(whole):
    def events():
        yield {"type": "response.created", "response": {**whole, "output": [], "usage": None}}
        for index, item in enumerate(whole["output"]):
            at = {"output_index": index}
            begun = {**item, "content": []} if "content" in item else item
            yield {"type": "response.output_item.added", "item": begun, **at}
            for part in item.get("content", ()):
                at = {**at, "content_index": 0, "item_id": item["id"]}
                yield {"type": "response.content_part.added", "part": {**part, "text": ""}, **at}
                for word in words(part["text"]):
                    yield {
                        "type": "response.output_text.delta",
                        "delta": word,
                        "logprobs": [{"token": word, "logprob": 0}],
                        **at,
                    }
                yield {"type": "response.output_text.done", "text": part["text"], "logprobs": [], **at}
                yield {"type": "response.content_part.done", "part": part, **at}
            yield {"type": "response.output_item.done", "item": item, "output_index": index}
        yield {"type": "response.completed", "response": whole}

    return ({**event, "sequence_number": number} for number, event in enumerate(events()))


def messages(reply):
    call = {"type": "tool_use", "id": "call_2", "name": "price", "input": json.loads(ARGUMENTS)}
    blocks = [call if p is CALL else p if isinstance(p, dict) else {"type": "text", "text": p} for p in reply]
    return {
        "id": "1",
        "type": "message",
        "role": "assistant",
        "model": "m",
        "novel": 7,
        "content": blocks,
        "stop_reason": "tool_use" if CALL in reply else "end_turn",
        "usage": {"input_tokens": 10, "output_tokens": 5},
    }


def messages_events(whole):
    begun = {**whole, "content": [], "stop_reason": None, "usage": {"input_tokens": 10, "output_tokens": 1}}
    yield {"type": "message_start", "message": begun}
    for index, block in enumerate(whole["content"]):
        deltas = [{"type": "citations_delta", "citation": each} for each in block.get("citations", ())]
        if block["type"] == "text":
            deltas += [{"type": "text_delta", "text": word} for word in words(block["text"])]
            block = {"type": "text", "text": ""}
        elif "input" in block:
            deltas, block = (
                [{"type": "input_json_delta", "partial_json": json.dumps(block["input"])}],
                {**block, "input": {}},
            )
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
        yield {"type": "content_block_stop", "index": index}
    yield {
        "type": "message_delta",
        "delta": {"stop_reason": whole["stop_reason"]},
        "usage": {"output_tokens": 5},
    }
    yield {"type": "message_stop"}


def written(path, request, reply):
    """Return the whole reply and its events."""
    if path.endswith("/chat/completions"):
        return (whole := chat(reply, request.get("n", 1))), chat_events(whole)
    if path.endswith("/responses"):
        return (whole := responses(reply)), responses_events(whole)
    return (whole := messages(reply)), messages_events(whole)
