"""The field verifier that needs no model."""

import json
from bisect import bisect_right
from dataclasses import dataclass
from typing import Any

from sayso.records import InputError, SupportInput
from sayso_verifiers.fields.judging import judge
from sayso_verifiers.fields.labels import words_of
from sayso_verifiers.fields.layout import Span
from sayso_verifiers.fields.names import read_name
from sayso_verifiers.fields.query import Finding, Query, Result
from sayso_verifiers.fields.source import source_of
from sayso_verifiers.values import Conventions

_MAX_PLACES = 20


@dataclass(frozen=True, slots=True)
class _Context:
    text: str = ""
    subject: str = ""
    item: dict[str, Any] | None = None


def _read_context(context: str | None) -> _Context:
    try:
        about = json.loads(context) if context and context.startswith("{") else None
    except (ValueError, RecursionError):
        about = None
    if not isinstance(about, dict) or not about.keys() & {"item", "subject"}:
        return _Context(context or "")
    text, subject, item = about.get("context"), about.get("subject"), about.get("item")
    return _Context(
        text if isinstance(text, str) else "",
        subject[:200] if isinstance(subject, str) else "",
        item if isinstance(item, dict) else None,
    )


def wire_verdict(result: Result) -> dict[str, Any]:
    if result in ("open", "ambiguous"):
        return {"result": "abstain", "abstainReason": "unsupported"}
    return {"result": result}


class RuleFieldJudge:
    """Says "supported" only where the source gives the value for that field. Abstains if it cannot tell.

    `locale` settles dates and numbers that the source itself leaves ambiguous. An unknown one raises
    `InputError`. Safe to share between threads.
    """

    def __init__(self, locale: str | None = None) -> None:
        try:
            self._conventions = Conventions.for_locale(locale) if locale else Conventions()
        except ValueError as error:
            raise InputError(str(error)) from error

    def verify(self, input: SupportInput) -> dict[str, Any]:
        """The verdict in its wire form."""
        return wire_verdict(self.examine(input)[1].result)

    def locate(self, input: SupportInput) -> list[dict[str, Any]]:
        """Where the value stands, the best place first, under the field's label or any other."""
        query, finding = self.examine(input)
        places = []
        for start, end in finding.places[:_MAX_PLACES]:
            index = bisect_right(query.regions, start, key=lambda region: region[0]) - 1
            offset, limit = query.regions[index]
            places.append(
                {
                    "evidenceId": input.evidence[index].id,
                    "start": start - offset,
                    "end": min(end, limit) - offset,
                }
            )
        return places

    def examine(self, input: SupportInput) -> tuple[Query, Finding]:
        """The query and the rules' whole finding, for a judge that builds on them."""
        contexts = [_read_context(entry.context) for entry in input.evidence]
        # The entries are read as one text, so that a label on one page outranks a weaker one on another.
        # Plain context goes above its excerpt, where it can label a value but not supply one.
        pieces: list[str] = []
        regions: list[Span] = []
        for entry, context in zip(input.evidence, contexts, strict=True):
            lead = ("\n\n" if pieces else "") + (f"{context.text}\n" if context.text else "")
            start = (regions[-1][1] if regions else 0) + len(lead)
            pieces += [lead, entry.excerpt] if lead else [entry.excerpt]
            regions.append((start, start + len(entry.excerpt)))
        source = source_of("".join(pieces), self._conventions)
        target, subject = input.target or "", contexts[0].subject
        words = frozenset(words_of(subject)) - {"the"}
        query = Query(
            source, read_name(target), input.value, input.value_type, tuple(regions), subject, words
        )
        if not source.segments:
            return query, Finding("not-addressed")
        return query, judge(query, target, contexts[0].item or {})
