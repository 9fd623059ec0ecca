"""Reads a chat completion, and names each way in which it can hold no answer."""

from collections import Counter

from pydantic import BaseModel, ValidationError

from sayso.gate.port import AbstainReason


class NoAnswerError(Exception):
    """The judge gave nothing usable. The message quotes neither the evidence nor the server."""

    def __init__(self, reason: AbstainReason, detail: str) -> None:
        super().__init__(detail)
        self.reason: AbstainReason = reason


class _Part(BaseModel):
    type: str
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message = _Message()
    finish_reason: str | None = None


class _Completion(BaseModel):
    choices: list[_Choice] | None = None
    usage: dict[str, object] | None = None
    error: object = None


def read_completion(body: str, usage: Counter[str]) -> str:
    """Return the model's text without its reasoning. Tokens are counted even if there is none."""
    if not body.strip():
        raise NoAnswerError("empty", "the judge's server sent an empty response")
    try:
        completion = _Completion.model_validate_json(body)
    except ValidationError:
        raise NoAnswerError("malformed", "the judge's server did not send a chat completion") from None
    for name in ("prompt_tokens", "completion_tokens", "total_tokens"):
        if type(count := (completion.usage or {}).get(name)) is int:
            usage[name] += count
    if completion.error:
        raise NoAnswerError("error", "the judge's server sent an error in place of a reply")

    choice = completion.choices[0] if completion.choices else _Choice()
    if choice.message.refusal or choice.finish_reason == "content_filter":
        raise NoAnswerError("unsupported", "the judge refused to answer")
    text = _spoken(choice.message.content)
    if choice.finish_reason == "length":
        advice = "the judge's reply was cut off: raise SAYSO_LLM_REPLY_TOKENS"
        raise NoAnswerError("malformed" if text else "empty", advice)
    if not text:
        raise NoAnswerError("empty", "the judge's reply is empty")
    return text


def _spoken(content: str | list[_Part] | None) -> str:
    if isinstance(content, list):
        content = "".join(part.text for part in content if part.type == "text")
    text = (content or "").strip()
    # Some chat templates open the block themselves. A tag inside a JSON reply is quoted evidence.
    if text.startswith("<think>") or ("</think>" in text and not text.startswith(("{", "```"))):
        return text.partition("</think>")[2].strip()
    return text
