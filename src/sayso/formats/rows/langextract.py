"""Reads a LangExtract document: each extraction, and each of its attributes, becomes a field."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from sayso.fields import Location, Proposal, ReviewCandidate
from sayso.formats.files.sources import whole_text
from sayso.formats.json_values import json_value, value_type_of
from sayso.formats.rows.field_rows import with_context
from sayso.records import InputError, SupportEvidence, value_digest, wire
from sayso.records.port import member_of

_INEXACT = ("match_greater", "match_lesser", "match_fuzzy")


def is_langextract(thing: object) -> bool:
    """Recognise a saved document or the library's own object."""
    extractions = member_of(thing, "extractions")
    if isinstance(extractions, list) and extractions:
        return any(member_of(each, "extraction_class") is not None for each in extractions)
    if isinstance(thing, Mapping):
        return {"extractions", "text"} <= set(thing)
    return hasattr(thing, "extractions") and hasattr(thing, "text")


def read_langextract(
    document: object, sources: tuple[SupportEvidence, ...] = ()
) -> Iterator[Proposal | InputError]:
    """Yield a proposal for each value, or the reason that one has none. Two of a class do not compete.

    Its alignment says where to look and is never taken as support. Raises `InputError` without any text.
    """
    text, extractions = member_of(document, "text"), member_of(document, "extractions") or []
    if not isinstance(extractions, list):
        raise InputError("extractions must be a list")
    if isinstance(text, str) and text.strip():
        sources = (whole_text("text", text),)
    elif not sources:
        raise InputError("there is no evidence: the LangExtract document has no text")
    name = member_of(document, "document_id") or "doc-" + value_digest(sources[0].excerpt)[-12:]
    seen: Counter[str] = Counter()
    for index, extraction in enumerate(extractions):
        try:
            yield from _read_extraction(extraction, str(name), index, sources, seen)
        except InputError as error:
            yield InputError(f"extractions[{index}]: {error}")


def _read_extraction(
    extraction: object, document: str, index: int, evidence: tuple[SupportEvidence, ...], seen: Counter[str]
) -> Iterator[Proposal]:
    kind = wire.label(member_of(extraction, "extraction_class"), "extraction_class")
    text = wire.text(member_of(extraction, "extraction_text"), "extraction_text")
    locations = _aligned(extraction, text, evidence[0])
    identity, place = f"{document}:{index}", (kind, seen[kind])
    seen[kind] += 1
    candidate = ReviewCandidate(
        id=identity, value=text, value_type="string", evidence=evidence, locations=locations
    )
    yield Proposal(kind, candidate, None, document, (*place, "extraction_text"))
    attributes = member_of(extraction, "attributes") or {}
    if not isinstance(attributes, Mapping):
        raise InputError("attributes must be an object")
    about = with_context(evidence, item={kind: text})
    for key, value in attributes.items():
        candidate = ReviewCandidate(
            id=f"{identity}.{key}", value=json_value(value), value_type=value_type_of(value), evidence=about
        )
        yield Proposal(f"{kind}.{key}", candidate, None, document, (*place, str(key)))


def _aligned(extraction: object, text: str, source: SupportEvidence) -> tuple[Location, ...]:
    """Keep an interval that holds the text or is said to be inexact. Any other is stale, and is dropped."""
    interval = member_of(extraction, "char_interval")
    start: Any = member_of(interval, "start_pos")
    end: Any = member_of(interval, "end_pos")
    if type(start) is not int or type(end) is not int or not 0 <= start < end <= len(source.excerpt):
        return ()
    holds_it = source.excerpt[start:end].casefold().split() == text.casefold().split()
    status = member_of(extraction, "alignment_status")
    is_inexact = getattr(status, "value", status) in _INEXACT
    return (Location(source.id, start, end),) if holds_it or is_inexact else ()
