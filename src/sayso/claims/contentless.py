"""Whole sentences that say nothing, whatever was asked and whatever stands around them.

This only spares the verifier the commonest ones. A sentence that is missing here is a claim, so do not add
one that could answer a question ("Sure.", "No problem.") or take anything for granted.
"""

import re

from sayso.claims.parts import NonClaimKind

_SENTENCES: dict[NonClaimKind, tuple[str, ...]] = {
    "greeting": (
        *("hello", "hi", "hello there", "hi there", "good morning", "good afternoon", "good evening"),
        *("goodbye", "have a great day", "have a nice day", "have a good day"),
    ),
    "courtesy": (
        *("thanks", "thank you", "you're welcome", "hope this helps", "i hope this helps"),
        *("thanks for waiting", "thank you for waiting"),
        *("thanks for your patience", "thank you for your patience"),
    ),
    "question": (
        *("anything else?", "is there anything else?"),
        *("is there anything else i can help with?", "is there anything else i can help you with?"),
        *(
            "is there anything else i can help you with today?",
            "is there anything else i can assist you with?",
        ),
        *("is there anything else i can assist you with today?", "how can i help?", "how can i help you?"),
        *("how can i help you today?", "how can i assist you today?"),
        *("shall i go ahead?", "would you like to proceed?", "would you like me to proceed?"),
    ),
    "request": ("let me know if you need anything else", "let me know if you have any questions"),
    "refusal": ("i don't know",),
    "lead_in": ("here are the details", "here is what i found", "here's what i found"),
}
_KINDS = {sentence: kind for kind, sentences in _SENTENCES.items() for sentence in sentences}
_ENDING = re.compile(r"[.!:]{0,3}(?: ?[🙂😊👋])?$")
_LONGEST = 80


def contentless_kind(sentence: str) -> NonClaimKind | None:
    """The kind of a listed sentence, whatever its case and final stop."""
    if len(sentence) > _LONGEST:
        return None
    return _KINDS.get(_ENDING.sub("", sentence.lower().replace("’", "'")))
