"""Lists of records that are written as an outline, as YAML and many tools' listings are."""

import re
from itertools import groupby

from sayso_verifiers.evidence.nodes import Node

_FIELD = re.compile(r"(?:- )?([^\W\d][\w./-]{0,39}): (\S.*)")
_QUOTED = re.compile(r"'([^']*)'|\"([^\"]*)\"")


def gather_records(parent: Node) -> None:
    """Where "- key: value" has more such lines under it, make a record of them. No line is lost."""
    children, parent.children = parent.children, []
    for is_record, run in groupby(children, _opens_a_record):
        lines = list(run)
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


def _opens_a_record(line: Node) -> bool:
    is_item = line.shape == "line" and line.value.startswith("- ") and _FIELD.fullmatch(line.value)
    return bool(is_item) and any(_as_field(each) is not each for each in line.children)


def _as_field(line: Node) -> Node:
    found = _FIELD.fullmatch(line.value) if line.shape == "line" and line.repeats == 1 else None
    if found is None or line.children:
        return line
    quoted = _QUOTED.fullmatch(found[2])
    return Node("field", found[1], quoted[1] or quoted[2] or "" if quoted else found[2], line.locator)
