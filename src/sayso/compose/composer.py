"""Chooses what to show for a verdict."""

from collections.abc import Iterator, Mapping, Sequence

from sayso.claims import NonClaim
from sayso.claims.contentless import contentless_kind
from sayso.compose.options import ComposeOptions
from sayso.compose.pruning import prune
from sayso.compose.reference import standing
from sayso.compose.repair import Piece, cited, unlinked
from sayso.compose.repeats import Withheld
from sayso.gate.port import Claim, Verdict


def compose(
    *,
    verdict: Verdict,
    original: str | None,
    claims: Sequence[Claim],
    non_claims: Sequence[NonClaim],
    allowed: Mapping[str, Sequence[str]],
    options: ComposeOptions | None = None,
) -> str:
    """Write the answer that is safe to show an end user.

    `allowed` maps each allowed claim's id to the refs of its evidence. `original` is the prose that
    `claims` and `non_claims` divide, or None for structured output. Whatever the verdict, no claim outside
    `allowed` and no `<think>` block is shown. On `PASS`, prose comes back as it was written.
    """
    options = (options or ComposeOptions()).for_answer(claims)
    if verdict == "REJECT":
        return options.rejected_notice
    shown = standing(claims, allowed)
    refs = allowed if options.cite else {}
    is_whole = verdict == "PASS" and all(claim.id in shown for claim in claims)
    if original is None or any(claim.span is None for claim in claims):
        body = "".join(_listed(claims, shown, refs)).strip()
    else:
        pieces = divide(original, claims, non_claims, allowed, options)
        if is_whole or (not non_claims and all(piece.kept for piece in pieces) and claims):
            body = as_written(original, pieces)
            body = body.lstrip() if any(piece.kind == "thinking" for piece in pieces) else body
        else:
            body = prune(original, pieces, options)[0].strip("\r\n")
    if is_whole:
        return body
    if not body.strip():
        return options.unverified_notice
    return f"{body.rstrip()}\n\n{options.withheld_notice}".rstrip()


def _listed(claims: Sequence[Claim], shown: set[str], refs: Mapping[str, Sequence[str]]) -> Iterator[str]:
    """Structured claims as one paragraph. One that is not a full sentence ends its line."""
    after_loss = False
    for claim in claims:
        if claim.id in shown:
            text = cited((unlinked(claim.text) if after_loss else claim.text).strip(), refs.get(claim.id, ()))
            yield text + (" " if text.endswith((".", "!", "?", "。", "！", "？")) else "\n")
        after_loss = claim.id not in shown


def divide(
    original: str,
    claims: Sequence[Claim],
    non_claims: Sequence[NonClaim],
    allowed: Mapping[str, Sequence[str]],
    options: ComposeOptions,
) -> list[Piece]:
    """The answer's parts in reading order, each marked as kept or not."""
    shown, refs = standing(claims, allowed), allowed if options.cite else {}
    pieces = [Piece(part.span, original[part.span.start : part.span.end], part.kind) for part in non_claims]
    if lost := [claim.text for claim in claims if claim.id not in allowed]:
        withheld = Withheld(lost, (claim.text for claim in claims if claim.id in shown))
        for piece in pieces:
            is_bare = piece.kind in ("markup", "thinking", "citation") or contentless_kind(piece.text)
            piece.kept = bool(is_bare) or not withheld.is_repeated_in(piece.text)
    for claim in claims:
        if span := claim.span:
            to_add = () if claim.citations or claim.form == "code" else refs.get(claim.id, ())
            pieces.append(
                Piece(span, original[span.start : span.end], "claim", claim, claim.id in shown, refs=to_add)
            )
    return sorted(pieces, key=lambda piece: piece.span.start)


def as_written(original: str, pieces: Sequence[Piece], start: int = 0) -> str:
    """`original` from `start`, less its thinking and with any citations added."""
    texts = []
    for piece in pieces:
        if piece.span.end <= start:
            continue
        texts.append(original[start : piece.span.start])
        if piece.kind != "thinking":
            texts.append(cited(piece.after(start).text, piece.refs))
        start = piece.span.end
    text = "".join(texts) + original[start:]
    return text.rstrip() if any(piece.kind == "thinking" for piece in pieces) else text
