"""Fits claims and their evidence into prompts that stay inside the context budget."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, zip_longest

from sayso.gate import Claim, Evidence
from sayso_verifiers.llm.passages import Passage, Passages
from sayso_verifiers.llm.prompts import as_data, cost, estimate_tokens

_TOO_LONG = "(too long to show)"
_CONTEXT_SHARE = 10
_TOKENS_A_PASSAGE = 25


@dataclass(frozen=True)
class Prompt:
    """One request's claims and its user message. There is no message if a claim cannot fit."""

    claims: Sequence[Claim]
    data: str | None
    note: str = ""
    """What was left out, if anything was."""
    characters_left_out: int = 0


def pack(question: str | None, claims: Sequence[Claim], passages: Passages, room: int) -> Iterator[Prompt]:
    """Send everything if it fits in `room` tokens, and otherwise each claim's best passages."""
    if passages.characters <= 3 * room:
        evidence = [{**_heading(piece), "text": piece.text} for piece in passages.evidence]
        whole = _message(question, [_claim(claim, passages) for claim in claims], evidence)
        if estimate_tokens(whole) <= room:
            yield Prompt(claims, whole)
            return

    limit = room // _CONTEXT_SHARE
    asked, stated = _brief(question, limit), [_claim(claim, passages, limit) for claim in claims]
    left = room - estimate_tokens(_message(asked, stated, []))
    if len(claims) > 1 and left < room * 2 // 3:
        yield from pack(question, claims[: len(claims) // 2], passages, room)
        yield from pack(question, claims[len(claims) // 2 :], passages, room)
        return
    chosen = _choose(claims, passages, left, limit) if left > 0 else []
    if not chosen:
        yield Prompt(claims, None)
        return
    shown = sum(passage.end - passage.start for passage in chosen)
    data = _message(asked, stated, list(_extracts(chosen, passages, limit)))
    notes = []
    if shown < passages.characters:
        notes.append(f"the {shown:,} most relevant of {passages.characters:,} characters of evidence")
    if _TOO_LONG in data:
        notes.append("no context, such as a question or arguments, that was too long")
    yield Prompt(
        claims, data, f"the judge saw {' and '.join(notes)}" * bool(notes), passages.characters - shown
    )


def _choose(claims: Sequence[Claim], passages: Passages, room: int, limit: int) -> list[Passage]:
    """The claims take turns, so that each gets its best passages."""
    rankings = [passages.search(claim, room // _TOKENS_A_PASSAGE + 1) for claim in claims]
    chosen, opened = [], set()
    for passage in dict.fromkeys(filter(None, chain.from_iterable(zip_longest(*rankings)))):
        piece = passages.evidence[passage.piece]
        price = cost(piece.text[passage.start : passage.end])
        if passage.piece not in opened:
            price += cost({**_heading(piece, limit), "extracts": []})
        if price <= room:
            room -= price
            chosen.append(passage)
            opened.add(passage.piece)
    return sorted(chosen)


def _extracts(chosen: Iterable[Passage], passages: Passages, limit: int) -> Iterator[dict[str, object]]:
    for number, group in groupby(chosen, key=lambda passage: passage.piece):
        piece = passages.evidence[number]
        spans: list[tuple[int, int]] = []
        for _, start, end in group:
            spans.append((spans.pop()[0] if spans and spans[-1][1] == start else start, end))
        texts = [piece.text[start:end] for start, end in spans]
        yield _heading(piece, limit) | (
            {"text": piece.text} if texts == [piece.text] else {"extracts": texts}
        )


def _message(question: str | None, claims: Sequence[object], evidence: Sequence[object]) -> str:
    # The evidence is first, so that a server can reuse its work on it between the calls of a run.
    return as_data({"evidence": evidence, **_present(question=question), "claims": claims})


def _heading(piece: Evidence, limit: int | None = None) -> dict[str, object]:
    status = piece.status if piece.kind == "invocation" or piece.status != "ok" else None
    arguments = _brief(piece.arguments, limit)
    return _present(id=piece.id, kind=piece.kind, tool=piece.tool, arguments=arguments, status=status)


def _claim(claim: Claim, passages: Passages, limit: int | None = None) -> dict[str, object]:
    return _present(
        claim_id=claim.id,
        text=claim.text,
        cites=claim.evidence_ids if len(claim.evidence_ids) < len(passages.evidence) else None,
        under=_brief(" > ".join(claim.headings), limit),
        after=_brief(" ".join(claim.preceding), limit),
        may_need_no_evidence=claim.may_need_no_evidence,
    )


def _brief(context: str | None, limit: int | None) -> str | None:
    return _TOO_LONG if context and limit and (len(context) > 3 * limit or cost(context) > limit) else context


def _present(**members: object) -> dict[str, object]:
    return {name: member for name, member in members.items() if member}
