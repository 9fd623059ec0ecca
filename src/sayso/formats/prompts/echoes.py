"""Keeps a sub-agent's prompt out of the result that repeats it."""

from sayso.gate.shapes import json_text
from sayso.text.data import parse_data


def without_prompt(result: str, arguments: str | None) -> str:
    """Return a result without its member `prompt`, if that is the call's own argument."""
    if not arguments or "prompt" not in arguments or "prompt" not in result:
        return result
    given, gave = parse_data(arguments), parse_data(result)
    if not (isinstance(given, dict) and isinstance(gave, dict) and given.get("prompt")):
        return result
    rest = {key: member for key, member in gave.items() if key != "prompt"}
    # Left empty, it would read as an acknowledgement.
    return json_text(rest) if rest and gave.get("prompt") == given["prompt"] else result
