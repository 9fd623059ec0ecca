"""One field as it is put to a source, and the places where its value stands."""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Protocol, TypeVar

from sayso.records import SupportInput
from sayso_verifiers.fields.labels import Label
from sayso_verifiers.fields.layout import Span
from sayso_verifiers.fields.names import FieldName, read_name
from sayso_verifiers.fields.source import Source, source_of
from sayso_verifiers.values import Conventions

Result = Literal["supported", "contradicted", "not-addressed", "open", "ambiguous"]
"""The rules abstain on the last two. A model may settle what is open; nothing settles what is ambiguous."""

_MAX_DEPTH = 16
_MAX_ITEM_MEMBERS = 64
_LONGEST_PHRASE = 200


class _HasSpan(Protocol):
    @property
    def span(self) -> Span: ...


_Placed = TypeVar("_Placed", bound=_HasSpan)


@dataclass(frozen=True, slots=True)
class Query:
    """A value for a named field."""

    source: Source
    target: str
    value: Any
    value_type: str | None
    regions: tuple[Span, ...]
    """Where the value may stand: the excerpts, without their context."""
    subject: str = ""
    description: str = ""
    item: Mapping[str, Any] = field(default_factory=dict)
    """The other members of its line item."""

    @property
    def name(self) -> FieldName:
        return read_name(self.target)

    @property
    def is_listed(self) -> bool:
        """Whether it is one of several values of the field."""
        return self.target.endswith("]")

    @property
    def is_empty(self) -> bool:
        return self.value is None or self.value in ("", [], {}, ())

    def covers(self, position: int) -> bool:
        return is_within(self.regions, position)

    def within(self, things: Sequence[_Placed]) -> list[_Placed]:
        """Those of some things, in order of place, that start in the regions."""

        def index(position: int) -> int:
            return bisect_left(things, position, key=lambda thing: thing.span[0])

        return [thing for start, end in self.regions for thing in things[index(start) : index(end)]]


@dataclass(frozen=True, slots=True)
class Place:
    """Where a source has a value, whatever it calls it."""

    span: Span
    label: Label
    match: Literal["same", "unsigned", "unscaled", "ambiguous"] = "same"
    """The middle two have the digits, but another sign, or a scale that may or may not apply."""
    power: int = 0
    has_unit: bool = False


def is_within(regions: Sequence[Span], position: int) -> bool:
    index = bisect_right(regions, position, key=lambda region: region[0]) - 1
    return index >= 0 and position < regions[index][1]


def combine(results: Sequence[Result]) -> Result:
    """A list or object is supported only if every member is."""
    order: tuple[Result, ...] = ("contradicted", "not-addressed", "ambiguous", "open")
    return next((result for result in order if result in results), "supported" if results else "ambiguous")


def wire_verdict(result: Result) -> dict[str, Any]:
    if result in ("open", "ambiguous"):
        return {"result": "abstain", "abstainReason": "unsupported"}
    return {"result": result}


def read_query(input: SupportInput, conventions: Conventions) -> Query:
    """The entries are read as one text. Plain context can label a value below it, but not supply one."""
    contexts = [_read_context(entry.context) for entry in input.evidence]
    pieces: list[str] = []
    regions: list[Span] = []
    for entry, context in zip(input.evidence, contexts, strict=True):
        above = context.get("context")
        lead = ("\n\n" if pieces else "") + (f"{above}\n" if above and isinstance(above, str) else "")
        start = (regions[-1][1] if regions else 0) + len(lead)
        pieces += [lead, entry.excerpt] if lead else [entry.excerpt]
        regions.append((start, start + len(entry.excerpt)))
    subject, description, item = (contexts[0].get(key) for key in ("subject", "description", "item"))
    return Query(
        source_of("".join(pieces), conventions),
        input.target or "",
        input.value,
        input.value_type,
        tuple(regions),
        subject[:_LONGEST_PHRASE] if isinstance(subject, str) else "",
        description[:_LONGEST_PHRASE] if isinstance(description, str) else "",
        item if isinstance(item, dict) else {},
    )


def _read_context(context: str | None) -> dict[str, Any]:
    try:
        about = json.loads(context) if context and context.startswith("{") else None
    except (ValueError, RecursionError):
        about = None
    is_ours = isinstance(about, dict) and about.keys() & {"item", "subject", "description"}
    return dict(about) if is_ours and about else {"context": context}


def scalars(query: Query, depth: int = 0) -> Iterator[Query]:
    """The query itself, or one for each value inside a list or object. One nested too deeply stays whole."""
    value = query.value
    if query.is_empty or not isinstance(value, Mapping | list | tuple) or depth >= _MAX_DEPTH:
        yield query
    elif isinstance(value, Mapping):
        is_item = query.is_listed or any(type(each) in (int, float) for each in value.values())
        siblings = list(value.items())[:_MAX_ITEM_MEMBERS] if is_item else []
        for key, member in value.items():
            item = {other: each for other, each in siblings if other != key} or query.item
            part = replace(query, target=f"{query.target}.{key}", value=member, value_type=None, item=item)
            yield from () if member is None else scalars(replace(part, description=""), depth + 1)
    else:
        for index, member in enumerate(value):
            part = replace(query, target=f"{query.target}[{index}]", value=member, value_type=None)
            yield from scalars(part, depth + 1)
