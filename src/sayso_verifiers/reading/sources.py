"""Reads one piece of evidence into facts, keeping its structure."""

import ast
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from sayso.gate.port import Evidence
from sayso_verifiers.reading.facts import Fact, FactKind, Group, Record, Source
from sayso_verifiers.reading.layout import Piece, Table, read_layout, sentences
from sayso_verifiers.reading.lexicon import CHANGING_VERBS, READING_VERBS
from sayso_verifiers.reading.shortenings import key_stems
from sayso_verifiers.reading.words import FUNCTION_WORDS, name_stems, spaced, stems, word_set
from sayso_verifiers.values import Conventions, Quantity, Value, infer_conventions, read_values, unit_of_name

_TRUTHS = dict.fromkeys(("true", "yes", "on", "enabled"), True) | dict.fromkeys(
    ("false", "no", "off", "disabled"), False
)
_NULLS = frozenset(("null", "none", "n/a"))
_MOST_FIELD_WORDS = 12
_DEEPEST = 100
_LONGEST_REPR = 1_000_000
_LONGEST_REMEMBERED = 500
_CURRENCY_CODE = re.compile(r"[A-Za-z]{3}")
_AMOUNT_NAMES = word_set("amount price total subtotal cost fee balance tax value")
_REPORTS = word_set("status state details info history policy summary lookup search list log")
_SETTERS = word_set("set update change create add")
_NEGATED_QUERY = re.compile(r"!=|[<>]|\b(?:not|except|or)\b", re.IGNORECASE)
_HEADINGS = ("columns", "column_names", "headers", "header", "fields")
_JSON_NUMBERS = Conventions(decimal_comma=False)


class _Number(str):
    """A JSON number as it was written."""

    __slots__ = ()


class _Place(NamedTuple):
    """Where the reader stands in a structure."""

    record: Record
    pointer: str = ""
    keys: tuple[str, ...] = ()
    outer_label: frozenset[str] = frozenset()
    unit: str | None = None
    depth: int = 0

    def inside(self, key: str | int) -> "_Place":
        step = str(key).replace("~", "~0").replace("/", "~1")
        keys, unit = self.keys, self.unit
        if isinstance(key, str):
            keys, unit = (*keys, key), unit_of_name(key) or unit
        return _Place(self.record, f"{self.pointer}/{step}", keys, self.outer_label, unit, self.depth + 1)


def read_source(evidence: Evidence, conventions: Conventions) -> Source:
    source = Source(evidence, name_stems(evidence.tool or ""), _changes(evidence.tool or ""))
    call = Record(parent=None)
    if evidence.arguments:
        _Reader(source, evidence.arguments, conventions, is_argument=True).read(call)
    _Reader(source, evidence.text, conventions, is_argument=False).read(Record(parent=call))
    _label_bare_result(source)
    return source


def _label_bare_result(source: Source) -> None:
    """A result that is one bare number is the answer to its call, whose words name it."""
    if len(source.facts) == 1 and source.facts[0].quantity and not source.facts[0].keys:
        asked = [fact for fact in source.arguments if not _NEGATED_QUERY.search(fact.text)]
        words = frozenset(word for fact in asked for word in fact.words if word.isalpha())
        source.facts[0].label = (words | source.tool_words) - FUNCTION_WORDS - READING_VERBS


@lru_cache(maxsize=1000)
def _changes(tool: str) -> bool:
    words = stems(spaced(tool))
    verb = next((word for word in words if word in READING_VERBS | CHANGING_VERBS), None)
    if verb is None:
        return False
    return verb in CHANGING_VERBS and not (words[-1] in _REPORTS and words[0] not in _SETTERS)


def _parse(text: str) -> Any:
    """The structure that a text holds as JSON, JSON Lines or a Python repr, or None."""
    text = text.strip()
    if not text.startswith(("{", "[")):
        return None
    for candidate in (text, f"[{','.join(line for line in text.splitlines() if line.strip())}]"):
        try:
            return json.loads(candidate, parse_int=_Number, parse_float=_Number, parse_constant=str)
        except (ValueError, RecursionError):
            continue
    try:
        return ast.literal_eval(text) if len(text) <= _LONGEST_REPR else None
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None


def _is_keyed_list(value: dict[Any, Any]) -> bool:
    """Whether an object's members are like records filed under their ids."""
    members = list(value.values())
    if len(members) < 2 or not all(isinstance(member, dict) and member for member in members):
        return False
    return all(2 * len(member.keys() & members[0].keys()) >= len(member) for member in members)


def _is_heading(value: Any) -> bool:
    is_list = isinstance(value, list | tuple) and bool(value)
    return is_list and all(type(name) is str and name[:1].isalpha() for name in value)


def _are_cells(rows: Any, names: Sequence[str]) -> bool:
    is_list = isinstance(rows, list | tuple) and bool(rows)
    return is_list and all(isinstance(row, list | tuple) and len(row) == len(names) for row in rows)


def _has_figures(rows: Sequence[Any], names: Sequence[str]) -> bool:
    """Whether rows differ from the one above them as data does from its heading."""
    return _are_cells(rows, names) and not any(map(_is_heading, rows))


class _Reader:
    def __init__(self, source: Source, text: str, conventions: Conventions, *, is_argument: bool) -> None:
        self._source = source
        self._text = text
        self._is_argument = is_argument
        self._facts = source.arguments if is_argument else source.facts
        self._conventions = infer_conventions(text, conventions)
        # Quotes must be spelled as the evidence spells them, and a Python repr has True for true.
        self._spellings = {word for word in ("true", "false", "null") if word in text}

    def read(self, record: Record) -> None:
        structure = _parse(self._text)
        place = _Place(record)
        if structure is not None:
            self._walk(structure, place)
        elif not self._text.strip():
            self._add("empty", "", place)
        elif self._source.evidence.kind == "invocation" and len(self._text.split()) == 1:
            self._scalar(self._text.strip(), place)
        else:
            self._plain_text(place)

    def _plain_text(self, place: _Place) -> None:
        for part in read_layout(self._text):
            if isinstance(part, Piece):
                self._add("sentence", part.text, _Place(Record(place.record), _chars(part)))
            else:
                self._table(part, place.record)

    def _table(self, table: Table, holder: Record) -> None:
        rows = [Record(holder) for _ in table.rows]
        for record, cells in zip(rows, table.rows, strict=True):
            for name, cell in cells:
                self._scalar(cell.text, _Place(record, _chars(cell), (name,), unit=unit_of_name(name)))
        if len(rows) > 1:
            self._source.groups.append(Group(self._source, holder, "", "", rows))

    def _walk(self, value: Any, place: _Place) -> None:
        if not isinstance(value, dict | list | tuple):
            nested = _parse(value) if isinstance(value, str) else None
            if nested:
                self._walk(nested, place._replace(depth=place.depth + 1))
            else:
                self._scalar(value, place)
        elif not value:
            self._add("empty", "{}" if isinstance(value, dict) else "[]", place)
        elif place.depth > _DEEPEST:
            self._scalar(str(value), place)
        elif not isinstance(value, dict) and _is_heading(value[0]) and _has_figures(value[1:], value[0]):
            self._rows(enumerate(value[1:], 1), place, value[0])
        elif not isinstance(value, dict):
            self._rows(enumerate(value), place)
        elif _is_keyed_list(value):
            self._rows([(str(key), member) for key, member in value.items()], place)
        else:
            self._object(value, place)

    def _object(self, members: dict[Any, Any], place: _Place) -> None:
        currency = members.get("currency")
        priced = isinstance(currency, str) and _CURRENCY_CODE.fullmatch(currency)
        measured = members.get("unit") or members.get("units") or members.get("uom")
        heading = next((key for key in _HEADINGS if _is_heading(members.get(key))), None)
        if heading and not any(_are_cells(member, members[heading]) for member in members.values()):
            heading = None
        for key, member in members.items():
            inner = place.inside(str(key))
            if heading and _are_cells(member, members[heading]):
                self._rows(enumerate(member), inner, members[heading])
            if heading and (key == heading or _are_cells(member, members[heading])):
                continue
            if isinstance(measured, str) and key in ("value", "amount", "quantity"):
                inner = inner._replace(unit=unit_of_name(f"({measured})") or inner.unit)
            if priced and inner.unit is None and name_stems(str(key)) & _AMOUNT_NAMES:
                inner = inner._replace(unit=str(currency).upper())
            self._walk(member, inner)

    def _rows(self, members: Iterable[tuple[Any, Any]], place: _Place, names: Sequence[str] = ()) -> None:
        outer = place.outer_label | key_stems(place.keys)
        rows = []
        for key, member in members:
            rows.append(Record(place.record))
            inner = place.inside(key)._replace(record=rows[-1])
            if isinstance(key, str):
                self._scalar(key, inner._replace(keys=place.keys))
            if isinstance(member, dict):
                inner = inner._replace(keys=(), outer_label=outer)
            if isinstance(member, list | tuple) and member and not any(isinstance(c, dict) for c in member):
                self._cells(member, names, inner._replace(outer_label=outer))
            else:
                self._walk(member, inner)
        if not self._is_argument:
            name = place.keys[-1] if place.keys else ""
            self._source.groups.append(Group(self._source, place.record, name, place.pointer, rows))

    def _cells(self, cells: Sequence[Any], names: Sequence[str], row: _Place) -> None:
        """A list inside a list is one row, as a database or a spreadsheet returns it."""
        for number, cell in enumerate(cells):
            place = row.inside(number)
            if names:
                place = place._replace(keys=(names[number],), unit=unit_of_name(names[number]))
            self._walk(cell, place)

    def _scalar(self, value: Any, place: _Place) -> None:
        if value is None or isinstance(value, bool):
            text = json.dumps(value) if json.dumps(value) in self._spellings else str(value)
        else:
            text = str(value).strip()
        if text.lower() in _TRUTHS:
            self._add("flag", text, place).truth = _TRUTHS[text.lower()]
        elif text.lower() in _NULLS:
            self._add("null", text, place)
        elif not text:
            self._add("empty", text, place)
        elif isinstance(value, _Number | int | float):
            self._add("scalar", text, place, _JSON_NUMBERS)
        elif len(text.split()) <= _MOST_FIELD_WORDS and not (text[-1] in ".!?" and text.count(" ") > 3):
            self._add("scalar", text, place)
        else:
            for sentence in sentences(text):
                self._add("sentence", sentence.text, place._replace(record=Record(place.record)))

    def _add(self, kind: FactKind, text: str, place: _Place, conventions: Conventions | None = None) -> Fact:
        read = _remembered_content if len(text) <= _LONGEST_REMEMBERED else _content
        unit = place.unit if kind == "scalar" else None
        has_content = kind in ("scalar", "sentence")
        words, values = read(text, conventions or self._conventions, unit) if has_content else ((), ())
        fact = Fact(
            source=self._source,
            record=place.record,
            kind=kind,
            text=text,
            locator=place.pointer,
            keys=place.keys,
            label=key_stems(place.keys),
            outer_label=place.outer_label,
            words=words,
            values=values,
            is_argument=self._is_argument,
            position=len(self._facts),
        )
        self._facts.append(fact)
        place.record.facts.append(fact)
        return fact


def _content(text: str, habits: Conventions, unit: str | None) -> tuple[tuple[str, ...], tuple[Value, ...]]:
    values = read_values(text, habits)
    return stems(text), tuple([_in_unit(value, unit) for value in values] if unit else values)


# Rows repeat their cells, and an agent's runs repeat its prompt.
_remembered_content = lru_cache(maxsize=10_000)(_content)


def _in_unit(value: Value, unit: str) -> Value:
    """A bare number takes the unit of its key, but the 2016 under "years active" is a date."""
    if not isinstance(value, Quantity) or value.unit or (unit == "year" and value.amount >= 1000):
        return value
    return replace(value, unit=unit)


def _chars(piece: Piece) -> str:
    return f"chars:{piece.start}-{piece.start + len(piece.text)}"
