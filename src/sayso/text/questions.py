"""Tells a question by its mark."""

from sayso.text.sentences import sentence_spans

_MARKS = ("?", "?!", "？", "؟")


def is_question(sentence: str) -> bool:
    return sentence.rstrip().endswith(_MARKS)


def only_asks(text: str) -> bool:
    """Whether every sentence of it is a question."""
    return is_question(text) and all(is_question(text[start:end]) for start, end in sentence_spans(text))
