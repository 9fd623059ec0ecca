"""What the model reads about a claim. Training and checking both make it here."""

import re

from sayso.text.words import length_in_words, unspaced_letters
from sayso_verifiers.checks.case import Case, Working
from sayso_verifiers.evidence.languages import is_foreign
from sayso_verifiers.evidence.terms import opens_with_a_pronoun
from sayso_verifiers.evidence.writing import spoken
from sayso_verifiers.model import Pair
from sayso_verifiers.reading.focus import focus_of
from sayso_verifiers.reading.marking import marks_of
from sayso_verifiers.values import Date

_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d$")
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
    hypothesis = " ".join([*_context(case), case.claim.text])
    marks = tuple(map(int, marks_of(case, [working for _, working in workings])))
    return Pair("", hypothesis, _respelt(case, " ".join([*focus, *notes[:_MOST_NOTES]])), marks)


def _respelt(case: Case, notes: str) -> str:
    """A matched day is spelt as the claim spells it, since the model cannot tell that 03-04 is in March."""
    for value, found in case.found.items():
        if found and isinstance(value, Date) and value.day and case.is_shown(found.node):
            theirs, own = found.written, case.written(value)
            if theirs != own and _ISO_DAY.match(theirs):
                line = f"{spoken(found.node.key)}: {theirs}." if found.node.key else f"{theirs}."
                said = f"{theirs} is {own}."
                notes = notes.replace(said, "" if notes.count(theirs) > 1 else line)
                notes = notes.replace(f"{theirs}T", f"{theirs} ").replace(theirs, own)
    return " ".join(notes.split())


def _context(case: Case) -> list[str]:
    """What it takes to tell what the claim is about."""
    claim, question = case.claim, case.question
    length = length_in_words if is_foreign(case.language) else _spaced_length
    # A row's cells are already named by its table's header.
    headings = claim.headings[:-1] if claim.form == "row" else claim.headings
    if claim.form == "sentence" and length(claim.text) > _STANDS_ALONE:
        headings = tuple(heading for heading in headings if length(heading) <= _STANDS_ALONE)
    context = [f"{_shortened(heading, _CONTEXT_WORDS)}:" for heading in headings[-2:]]
    if not claim.preceding and question and claim.form != "heading" and length(claim.text) <= 4:
        context.insert(0, f"({_last_words(question, _QUESTION_WORDS)})")
    elif claim.preceding and (claim.continues or _may_point_back(case)):
        before = claim.preceding[-1]
        if not any(heading.startswith(before[:20].rstrip(": ")) for heading in headings):
            context.append(f"({_shortened(before, _CONTEXT_WORDS)})")
    return context


def _spaced_length(text: str) -> int:
    return len(text.split())


def _may_point_back(case: Case) -> bool:
    """Many languages leave the subject out, so there any short sentence may."""
    if not is_foreign(case.language):
        return opens_with_a_pronoun(case.claim.text)
    return case.claim.form == "sentence" and length_in_words(case.claim.text) <= _STANDS_ALONE


def _shortened(text: str, words: int) -> str:
    kept = " ".join(text.split()[:words]).rstrip(":")
    return kept[: 2 * words] if unspaced_letters(kept) > 2 * words else kept


def _last_words(text: str, words: int) -> str:
    kept = " ".join(text.split()[-words:])
    return kept[-2 * words :] if unspaced_letters(kept) > 2 * words else kept
