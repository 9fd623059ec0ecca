"""Where a value stood in the object that was extracted, and the way back to that object."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from sayso.records import InputError

Path = tuple[str | int, ...]

_KEY, _INDEX = r"[^.\[\]\s](?:[^.\[\]]*[^.\[\]\s])?", r"\[(?:0|[1-9][0-9]{0,8})\]"
_SPELLED = re.compile(rf"(?:{_KEY}|{_INDEX})(?:\.{_KEY}|{_INDEX}){{0,200}}")
_STEP = re.compile(r"\[([0-9]+)\]|([^.\[\]]+)")
_MOST_STEPS = 201
_MOST_GAPS = 100


def path_of(name: str) -> Path:
    """Read a name such as `items[2].price`. Any other is one key."""
    if not _SPELLED.fullmatch(name):
        return (name,)
    return tuple(key or int(index) for index, key in _STEP.findall(name))


def spelled(path: Path) -> str:
    """Undo `path_of`. A key that would read as several steps is quoted."""
    return "".join(map(_spelled_step, path)).removeprefix(".")


def _spelled_step(step: str | int) -> str:
    is_plain = isinstance(step, str) and step.strip() and path_of(step) == (step,)
    return f".{step}" if is_plain else f"[{json.dumps(step, ensure_ascii=False)}]"


def check_path(path: Any) -> Path:
    if (
        not isinstance(path, list | tuple)
        or not 0 < len(path) <= _MOST_STEPS
        or not all(isinstance(step, str) or (type(step) is int and step >= 0) for step in path)
    ):
        raise InputError("path must be a list of keys and indexes")
    return tuple(path)


def apart(paths: Iterable[Path]) -> Iterator[Path]:
    """Give each value a place of its own. One whose place is taken moves to the top, as `name (2)`."""
    leaves: set[Path] = set()
    branches: set[Path] = set()
    moves: Counter[Path] = Counter()
    for wanted in paths:
        path = wanted
        while path in branches or any(path[:end] in leaves for end in range(1, len(path) + 1)):
            moves[wanted] += 1
            path = (f"{spelled(wanted)} ({moves[wanted] + 1})",)
        leaves.add(path)
        branches.update(path[:end] for end in range(1, len(path)))
        yield path


def side_by_side(paths: Iterable[Path]) -> list[Path]:
    """Return each path once, in the order first seen, but with the members of one object or list together."""
    listed = list(dict.fromkeys(paths))
    rank: dict[Path, int] = {}

    def place(path: Path) -> list[int]:
        return [rank.setdefault(path[:end], len(rank)) for end in range(1, len(path) + 1)]

    return sorted(listed, key={path: place(path) for path in listed}.__getitem__)


def nest(values: Mapping[Path, Any], gap: Any) -> Any:
    """Build the object from paths that are `apart`. `gap` holds the place of a list's absent entry."""
    if () in values:
        return values[()]
    members: dict[str | int, dict[Path, Any]] = {}
    for path, value in values.items():
        members.setdefault(path[0], {})[path[1:]] = value
    indexes = [step for step in members if isinstance(step, int)]
    if indexes and len(indexes) == len(members) and max(indexes) < len(indexes) + _MOST_GAPS:
        return [nest(members[at], gap) if at in members else gap for at in range(max(indexes) + 1)]
    return {step if isinstance(step, str) else f"[{step}]": nest(rest, gap) for step, rest in members.items()}
