"""Reads an answer and its evidence from files of their own."""

import os
from collections.abc import Sequence
from pathlib import Path

from sayso.formats.files.row import Row
from sayso.formats.files.sources import read_sources, read_text
from sayso.formats.limits import Limits
from sayso.records import InputError


def read_plain(answer: Path, evidence: Sequence[Path], question: str | None, limits: Limits) -> Row:
    """Return a run whose documents are named by their files. Raises `InputError`.

    `question` is the question itself, or the name of a file that holds it.
    """
    if [answer, *evidence].count(Path("-")) > 1:
        raise InputError("standard input can hold only one of the answer and the evidence")
    if question and (os.path.isfile(question) or _is_file_name(question)):
        question = read_text(Path(question), limits).strip()
    run = {
        "answer": read_text(answer, limits),
        "question": question,
        "documents": [{"id": each.id, "text": each.excerpt} for each in read_sources(evidence, limits)],
    }
    return Row("standard input" if answer == Path("-") else str(answer), 1, run)


def _is_file_name(text: str) -> bool:
    return len(text.split()) == 1 and text.lower().endswith((".txt", ".md"))
