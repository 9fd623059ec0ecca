"""Reads one text into a tree. What is not plainly data or a table stays as the lines that it came in."""

import json
import re
from itertools import groupby
from typing import Any

from sayso.text.data import NOT_DATA, Members, parse_as_written
from sayso.text.sentences import cut, line_sentences, unwrapped
from sayso.text.words import unspaced_letters
from sayso_verifiers.evidence.nodes import Node
from sayso_verifiers.evidence.outlines import gather_records
from sayso_verifiers.evidence.tables import is_rule, table_at

_LONGEST_PIECE = 320
_LONGEST_UNSPLIT = 160
_DEEPEST = 40
_VALUES_IN_A_RUN = 12
_LINE = re.compile(r"[^\r\n]+")
_HEADING = re.compile(r"#{1,6}(?= \S)")
_LONGEST_POINTER = 1_000


def read_tree(text: str) -> Node:
    data, is_json = parse_as_written(text)
    if data is not NOT_DATA:
        return _data(data, "", "" if is_json else None, 0, is_inner=False)
    return _text(Node("text"), text, None, 0, is_inner=False)


def _data(data: Any, key: str, pointer: str | None, depth: int, *, is_inner: bool) -> Node:
    """`is_inner` marks what was decoded from inside a string or a line, and so has that one's locator."""

    def child(member: Any, name: str, step: object) -> Node:
        below = pointer
        if pointer is not None and not is_inner:
            below = f"{pointer}/{str(step).replace('~', '~0').replace('/', '~1')}"
            below = below if len(below) <= _LONGEST_POINTER else None
        return _data(member, name, below, depth + 1, is_inner=is_inner)

    if not _is_plain(data) and depth > _DEEPEST:
        data = _flat(data)
    if isinstance(data, Members):
        node = Node("record", key, locator=pointer)
        for name, member in data:
            node.add(child(member, str(name), name))
        return node
    if isinstance(data, list):
        node = Node("list", key, locator=pointer, length=len(data))
        for is_run, group in groupby(enumerate(data), lambda pair: len(data) > 50 and _is_short(pair[1])):
            run = list(group)
            for at in range(0, len(run), _VALUES_IN_A_RUN if is_run else 1):
                joined = (_written(member) for _, member in run[at : at + _VALUES_IN_A_RUN])
                node.add(child(", ".join(joined) if is_run else run[at][1], "", run[at][0]))
        return node
    return _string(_written(data), key, pointer, depth)


def _string(value: str, key: str, pointer: str | None, depth: int) -> Node:
    inner, _ = parse_as_written(value) if depth < _DEEPEST else (NOT_DATA, False)
    if inner is not NOT_DATA and not _is_plain(inner):
        return _data(inner, key, pointer, depth + 1, is_inner=True)
    if len(value) * _density(value[:_LONGEST_PIECE]) > _LONGEST_UNSPLIT or "\n" in value.strip():
        return _text(Node("text", key, locator=pointer), value, pointer, depth + 1, is_inner=True)
    return Node("field", key, value.strip(), pointer)


def _text(root: Node, text: str, pointer: str | None, depth: int, *, is_inner: bool) -> Node:
    def locate(start: int, end: int) -> str | None:
        return pointer if is_inner else f"chars:{start}-{end}"

    text = unwrapped(text)
    spans = [line.span() for line in _LINE.finditer(text) if not line[0].isspace()]
    lines = [text[start:end] for start, end in spans]
    above: list[tuple[float, Node]] = []
    at = 0
    while at < len(lines):
        line, (start, end) = lines[at], spans[at]
        level = _level(line)
        while above and (above[-1][0] >= level or len(above) > _DEEPEST):
            above.pop()
        parent = above[-1][1] if above else root
        if table := table_at(lines, at):
            header, rows = table
            listed = parent.add(Node("list", length=len(rows), locator=locate(start, end)))
            for number, cells in rows.items():
                row = listed.add(Node("record", "", lines[number].strip(), locate(*spans[number])))
                for name, cell in zip(header, cells, strict=True):
                    row.add(Node("field", name, cell, row.locator))
            at = max(rows) + 1
            continue
        at += 1
        may_be_data = line.lstrip().startswith("{") and depth < _DEEPEST
        data = parse_as_written(line)[0] if may_be_data else NOT_DATA
        if data is not NOT_DATA:
            parent.add(_data(data, "", locate(start, end), depth + 1, is_inner=True))
        elif not is_rule(line):
            added = [_add_line(parent, text[slice(*s)], locate(*s)) for s in _pieces(text, start, end)]
            above += [(level, node) for node in added[:1]]
    gather_records(root)
    return root


def _add_line(parent: Node, value: str, locator: str | None) -> Node:
    last = parent.children[-1] if parent.children else None
    if last and last.shape == "line" and last.value == value and not last.children:
        last.repeats += 1
        return last
    return parent.add(Node("line", "", value, locator))


def _level(line: str) -> float:
    if heading := _HEADING.match(line):
        return len(heading[0]) - 7
    body = line.lstrip()
    return len(line) - len(body) + body.startswith(("- ", "* ")) / 2


def _pieces(text: str, start: int, end: int) -> list[tuple[int, int]]:
    density = _density(text[start : min(end, start + _LONGEST_PIECE)])
    is_long = (end - start) * density > _LONGEST_UNSPLIT
    sentences = line_sentences(text, start, end) if is_long else [(start, end)]
    return [piece for span in sentences for piece in cut(text, *span, _LONGEST_PIECE // density)]


def _density(text: str) -> int:
    """Chinese and Japanese say as much in a third of the characters."""
    return 3 if 2 * unspaced_letters(text) > len(text) else 1


def _is_plain(data: Any) -> bool:
    return not isinstance(data, list | tuple)


def _is_short(data: Any) -> bool:
    return _is_plain(data) and len(_written(data)) <= 12


def _written(data: Any) -> str:
    return json.dumps(data) if data is None or isinstance(data, bool) else str(data)


def _flat(data: Any) -> str:
    """Data that is nested too deeply to keep its shape, with nothing lost but the shape."""
    values, stack = [], [data]
    while stack:
        member = stack.pop()
        if _is_plain(member):
            values.append(_written(member))
        else:
            stack += reversed(member)
    return " ".join(values)
