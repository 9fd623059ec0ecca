"""Finds the messages in what a model gave back: a provider's response, a list of messages, or one."""

from sayso.formats.events import Event, NoReply, Note
from sayso.formats.json_values import check_depth, members_of
from sayso.formats.nodes import Node
from sayso.formats.transcripts.endings import read_ending, read_failure
from sayso.formats.transcripts.registry import is_message

Reply = list[Node | Event]
"""Messages, and what else the response says about them. It is empty if there is no reply to be seen."""

SEVERAL = Note("The model gave several choices, and only the first was checked.")
_ANSWER_KEYS = (
    "response",
    "output",
    "outputs",
    "answer",
    "completion",
    "reply",
    "result",
    "final_answer",
    "final_output",
    "actual_output",
    "output_text",
)
_EMPTY = NoReply("the response is empty")


def reply_in(value: object, where: str, depth: int = 0) -> Reply:
    """Read a value that may be a response, a message or a list of messages."""
    check_depth(depth)
    if isinstance(value, list | tuple):
        items = [Node(item, f"{where}[{i}]") for i, item in enumerate(value) if members_of(item) is not None]
        if any(map(is_message, items)):
            return list(items)
        return reply_in(value[0], f"{where}[0]", depth + 1) if len(value) == 1 else []
    node = Node(members_of(value) or {}, where)
    if is_message(node) and not node.has("output", "message"):
        return [node]
    _, reply = response_in(node, depth)
    reply = reply or reply_in(node.get("messages"), node.place("messages"), depth + 1) if node else []
    return reply or ([node] if node.has("role") else list(read_failure(node)))


def response_in(node: Node, depth: int = 0) -> tuple[str, Reply]:
    """Read the reply that an object holds, if it does, and name the key that it is under."""
    for key in ("choices", "candidates", "generations", "steps", "message", *_ANSWER_KEYS):
        if (value := node.get(key)) is None or isinstance(value, str):
            continue
        if key in ("choices", "candidates", "generations"):
            reply = _first_choice(node, key)
        else:
            reply = reply_in(value, node.place(key), depth + 1)
        if (
            not reply
            and value == []
            and (key in ("choices", "candidates") or node.get("object") == "response")
        ):
            reply = [_EMPTY]
        if reply:
            # Beside a history, "error" and "status" are the user's own keys.
            return key, [*reply, *read_ending(node), *(() if node.has("messages") else read_failure(node))]
    return "", list(read_failure(node)) if node.has("prompt_feedback") else []


def text_in(node: Node) -> tuple[str, str]:
    """Return the key and the text of an answer that an object holds as a plain string."""
    for key in _ANSWER_KEYS:
        value, inner = node.get(key), node.object(key)
        if isinstance(text := inner.get(*_ANSWER_KEYS, "text", "content") if inner else value, str):
            return key, text
    return "", ""


def _first_choice(node: Node, key: str) -> Reply:
    choices, where = node.get(key), f"{node.place(key)}[0]"
    if not isinstance(choices, list | tuple) or not choices:
        return []
    if isinstance(choices[0], list) and choices[0]:  # LangChain has a list for each prompt.
        choices = choices[0]
    choice = Node(members_of(choices[0]) or {}, where)
    reply: Reply = []
    if key == "candidates":
        reply = [choice] if choice.has("content", "finish_reason") else []
    elif message := choice.object("message"):
        reply = [
            message if is_message(message) else Node({**message.members, "role": "assistant"}, message.where)
        ]
        reply += read_ending(choice)
    elif choice.has("text") and (key == "generations" or choice.has("finish_reason")):
        reply = [Node({"role": "assistant", "content": choice.text("text")}, where), *read_ending(choice)]
    return [SEVERAL, *reply] if reply and len(choices) > 1 else reply
