"""Turns a place in JSON text into a JSON Pointer."""

import json
import re
from bisect import bisect_left, bisect_right
from typing import TypeAlias

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[{}\[\],]|[^\s{}\[\],:"]+')

# The parent's path and one more step, so that a token costs the same at any depth.
_Path: TypeAlias = "tuple[_Path, str | int] | None"


class PointerIndex:
    """The path of every key and scalar in a JSON object or array. It is empty for any other text."""

    def __init__(self, text: str) -> None:
        self._starts: list[int] = []
        self._ends: list[int] = []
        self._paths: list[_Path] = []
        if _is_container(text):
            self._index(text)

    def enclosing(self, start: int, end: int) -> str | None:
        """Point at the smallest member that holds these characters, unless that is the whole text."""
        first, last = bisect_right(self._ends, start), bisect_left(self._starts, end) - 1
        if first > last:
            return None
        pointer = ""
        for step, other in zip(_steps(self._paths[first]), _steps(self._paths[last]), strict=False):
            if step != other:
                break
            name = json.loads(step) if isinstance(step, str) else str(step)
            pointer += "/" + name.replace("~", "~0").replace("/", "~1")
        return pointer or None

    def _index(self, text: str) -> None:
        path: _Path = None
        for match in _TOKEN.finditer(text):
            token = match[0]
            if token in ("{", "["):
                path = (path, 0 if token == "[" else "")
                continue
            assert path is not None
            parent, step = path
            if token in ("}", "]"):
                path = parent
            elif token == ",":
                path = (parent, step + 1 if isinstance(step, int) else "")
            else:
                if step == "":  # An object is waiting for its next key.
                    path = (parent, token)
                self._starts.append(match.start())
                self._ends.append(match.end())
                self._paths.append(path)


def _is_container(text: str) -> bool:
    try:
        return isinstance(json.loads(text), dict | list)
    except (ValueError, RecursionError):
        return False


def _steps(path: _Path) -> list[str | int]:
    steps = []
    while path is not None:
        path, step = path
        steps.append(step)
    return steps[::-1]
