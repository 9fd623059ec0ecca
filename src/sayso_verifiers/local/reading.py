"""What the model reads about a claim. Training and checking both make it here."""

from sayso.gate.port import Claim
from sayso_verifiers.checks.case import Case, Working
from sayso_verifiers.evidence.terms import opens_with_a_pronoun
from sayso_verifiers.local.focus import focus_of
from sayso_verifiers.local.marking import marks_of
from sayso_verifiers.model import Pair

_CONTEXT_WORDS = 16
_QUESTION_WORDS = 24
_STANDS_ALONE = 8
"""A sentence of more words needs no lead-in to be understood, and a heading of more is a lead-in."""
_MOST_NOTES = 5
_LONGEST_NOTE = 140


def pair_for(case: Case, workings: list[tuple[str, Working]], *, focused: bool = True) -> Pair:
    """All but the premise. Without `focused`, no line of evidence is repeated in the notes."""
    focus = [f"{lines.rstrip('.')}."] if focused and (lines := focus_of(case)) else []
    notes = list(dict.fromkeys(working.note[:_LONGEST_NOTE] for _, working in workings))
    hypothesis = " ".join([*_context(case.claim, case.question), case.claim.text])
    marks = tuple(map(int, marks_of(case, [working for _, working in workings])))
    return Pair("", hypothesis, " ".join([*focus, *notes[:_MOST_NOTES]]), marks)


def _context(claim: Claim, question: str | None) -> list[str]:
    """What it takes to tell what the claim is about."""
    # A row's cells are already named by its table's header.
    headings = claim.headings[:-1] if claim.form == "row" else claim.headings
    if claim.form == "sentence" and len(claim.text.split()) > _STANDS_ALONE:
        headings = tuple(heading for heading in headings if len(heading.split()) <= _STANDS_ALONE)
    context = [f"{_shortened(heading, _CONTEXT_WORDS)}:" for heading in headings[-2:]]
    if not claim.preceding and question and claim.form != "heading" and len(claim.text.split()) <= 4:
        context.insert(0, f"({' '.join(question.split()[-_QUESTION_WORDS:])})")
    elif claim.preceding and (claim.continues or opens_with_a_pronoun(claim.text)):
        before = claim.preceding[-1]
        if not any(heading.startswith(before[:20].rstrip(": ")) for heading in headings):
            context.append(f"({_shortened(before, _CONTEXT_WORDS)})")
    return context


def _shortened(text: str, words: int) -> str:
    return " ".join(text.split()[:words]).rstrip(":")
