"""A report, arranged for the answer view."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import pairwise
from typing import Literal

from sayso.gate import ClaimCheck, Evidence, Report, Run, UncheckedClaim
from sayso.gate.executor import read_executor_output
from sayso.gate.labels import SUPPORTED
from sayso.gate.report import GatekeeperFailure, NonClaimPart, QuotedEvidence
from sayso.page.passages import Passage, choose_passages
from sayso.page.quotes import QuoteFinder
from sayso.page.wording import LABELS, REASONS, SourceNames
from sayso.text.json_places import Span

Tone = Literal["bad", "doubt", "none", "good", "open"]
_WORST_FIRST: tuple[Tone, ...] = ("bad", "doubt", "none", "good", "open")
_TONES: dict[str, Tone] = {
    **dict.fromkeys([*SUPPORTED, "direct_evidence"], "good"),
    "contradicted": "bad",
}


@dataclass(frozen=True)
class Quote:
    said: QuotedEvidence
    source: int | None
    span: Span | None


@dataclass(frozen=True)
class ShownClaim:
    """A checked claim, an unchecked one, one that was taken to need no evidence, or a V1 fact."""

    number: int
    id: str | None
    text: str
    label: str
    code: str
    """What the report has in place of the label's plain words."""
    tone: Tone
    detail: str | None
    span: Span | None = None
    quotes: tuple[Quote, ...] = ()
    failures: tuple[GatekeeperFailure, ...] = ()


@dataclass(frozen=True)
class Stretch:
    """Some of the original answer: the claim that it shows, and the claims that end with it."""

    text: str
    claim: ShownClaim | None
    ending: Sequence[ShownClaim]


class AnswerView:
    """Its strings are users' text, unescaped."""

    def __init__(
        self, report: Report, run: Run | None, invalid_records: int = 0, chosen: str | None = None
    ) -> None:
        self.report, self.run, self.invalid_records = report, run, invalid_records
        self.evidence: Sequence[Evidence] = run.evidence if run else ()
        self.names = SourceNames(self.evidence)
        self._finders = {each.id: (index, QuoteFinder(each)) for index, each in enumerate(self.evidence)}
        self._failures: dict[str | None, list[GatekeeperFailure]] = defaultdict(list)
        for failure in report.self_evaluation.gatekeeper_result.failures:
            self._failures[failure.claim_id].append(failure)

        self.claims = list(self._claims())
        self.by_id = {claim.id: claim for claim in self.claims}
        worst = min(self.claims, key=lambda claim: _WORST_FIRST.index(claim.tone), default=None)
        self.chosen = self.by_id.get(chosen, worst) if chosen else worst
        self.opened = {quote.source for quote in self.chosen.quotes} if self.chosen else set()
        self.tones = Counter(claim.tone for claim in self.claims)
        self.stretches = list(_stretches(report.original_answer or "", self.claims))
        self.unplaced = [claim for claim in self.claims if not claim.span]
        self.output_failures = self._failures[None]
        self.passages = self._passages()

    def _claims(self) -> Iterator[ShownClaim]:
        found = self.report.self_evaluation
        claims: list[ClaimCheck | UncheckedClaim | NonClaimPart] = [*found.claim_checks, *found.unchecked]
        claims += [part for part in self.report.non_claims if part.claim_id]
        written = (
            read_executor_output(self.run.output).claims if self.run and self.run.form == "structured" else ()
        )
        order = {claim.id: place for place, claim in enumerate(written)}
        claims.sort(key=lambda claim: claim.span.start if claim.span else order.get(claim.claim_id or "", 0))
        yield from (self._claim(number, claim) for number, claim in enumerate(claims, 1))
        for number, fact in enumerate(found.legacy_facts, len(claims) + 1):
            tone = _TONES.get(fact.verification, "doubt")
            label = LABELS.get(fact.verification, fact.verification)
            yield ShownClaim(number, None, fact.fact, label, fact.verification, tone, fact.detail)

    def _claim(self, number: int, claim: ClaimCheck | UncheckedClaim | NonClaimPart) -> ShownClaim:
        if isinstance(claim, NonClaimPart):
            start, end = claim.span.start, claim.span.end
            text = (self.report.original_answer or "")[start:end]
            place = (start, end) if text and start >= 0 and len(text) == end - start else None
            return ShownClaim(
                number, claim.claim_id, text, "It needs no evidence", claim.kind, "open", None, place
            )
        failures, quotes = tuple(self._failures[claim.claim_id]), tuple[Quote, ...]()
        tone: Tone
        if isinstance(claim, ClaimCheck):
            code, quotes = str(claim.verification), tuple(map(self._quote, claim.evidence))
            label, tone = LABELS[code], _TONES.get(code, "doubt")
        else:
            label, code, tone = "Not checked", f"unchecked: {claim.reason}", "none"
        if failures and tone == "good":
            label, tone = "Withheld for its citation", "doubt"
        span = (claim.span.start, claim.span.end) if claim.span else None
        if span and not 0 <= span[0] < span[1] <= len(self.report.original_answer or ""):
            span = None
        detail = None if any(each.detail == claim.detail for each in failures) else claim.detail
        if isinstance(claim, UncheckedClaim):
            detail = f"{REASONS[claim.reason]}: {detail}" if detail else f"{REASONS[claim.reason]}."
        return ShownClaim(
            number, claim.claim_id, claim.claim_text, label, code, tone, detail, span, quotes, failures
        )

    def _quote(self, said: QuotedEvidence) -> Quote:
        index, finder = self._finders.get(said.invocation_ref, (None, None))
        return Quote(said, index, finder.find(said) if finder else None)

    def _passages(self) -> list[Passage]:
        spans: list[set[Span]] = [set() for _ in self.evidence]
        for claim in self.claims:
            for quote in claim.quotes:
                if quote.span and quote.source is not None:
                    spans[quote.source].add(quote.span)
        return choose_passages([each.text for each in self.evidence], spans)


def _stretches(text: str, claims: Sequence[ShownClaim]) -> Iterator[Stretch]:
    """Where claims overlap, the worst one shows."""
    starting, ending = defaultdict(list), defaultdict(list)
    for claim in claims:
        if claim.span:
            starting[claim.span[0]].append((_WORST_FIRST.index(claim.tone), claim.span[1], claim.number))
            ending[claim.span[1]].append(claim)
    open_claims: list[tuple[int, int, int]] = []
    for start, end in pairwise(sorted({0, len(text), *starting, *ending})):
        for entry in starting[start]:
            heappush(open_claims, entry)
        while open_claims and open_claims[0][1] <= start:
            heappop(open_claims)
        yield Stretch(text[start:end], claims[open_claims[0][2] - 1] if open_claims else None, ending[end])
