"""Lists of records that are written as an outline, as YAML and many tools' listings are."""

import re
from itertools import groupby

from sayso_verifiers.evidence.nodes import Node

_FIELD = re.compile(r"(?:- )?([^\W\d][\w./-]{0,39}): (\S.*)")
_QUOTED = re.compile(r"'([^']*)'|\"([^\"]*)\"")


def gather_records(parent: Node) -> None:
    """Where "- key: value" has more such lines under it, make a record of them. No line is lost."""
    children, parent.children = parent.children, []
    for _, run in groupby(children, _is_item):
        lines = list(run)
        # Were some items left as lines, the list would state too small a length.
        is_record = all(map(_is_keyed, lines)) and any(map(_has_fields, lines))
        for line in lines:
            if line.shape == "line" and line.children:
                gather_records(line)
        if is_record:
            listed = parent.add(Node("list", length=len(lines), locator=lines[0].locator))
            for line in lines:
                record = listed.add(Node("record", locator=line.locator))
                below, line.children = line.children, []
                for each in (line, *below):
                    record.add(_as_field(each))
        else:
            for line in lines:
                parent.add(line)


def _is_item(line: Node) -> bool:
    return line.shape == "line" and line.value.startswith("- ")


def _is_keyed(line: Node) -> bool:
    return _is_item(line) and line.repeats == 1 and bool(_FIELD.fullmatch(line.value))


def _has_fields(line: Node) -> bool:
    return any(_as_field(each) is not each for each in line.children)


def _as_field(line: Node) -> Node:
    found = _FIELD.fullmatch(line.value) if line.shape == "line" and line.repeats == 1 else None
    if found is None or line.children:
        return line
    quoted = _QUOTED.fullmatch(found[2])
    return Node("field", found[1], quoted[1] or quoted[2] or "" if quoted else found[2], line.locator)
