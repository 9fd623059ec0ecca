"""What a user's own words can support: their details and wishes, never a system's state or a question."""

import re
from typing import Literal

_QUESTION = re.compile(
    r"(?:q(?:uestion|uery)? ?\d*:|(?:who|what|when|where|why|which|how"
    r"|tell me|explain|check (?:if|whether))\b)",
    re.IGNORECASE,
)
_REQUEST = re.compile(
    r"\b(?:can|could|would|will) (?:you|i|we)\b(?! (?:\w+ )?(?:tell|confirm|check|verify)\b)", re.IGNORECASE
)
_WISH = re.compile(
    r"\b(?:i|we)(?:['’]d| would| really| just| also| only)* "
    r"(?:want|need|like|prefer|wish|love|choose|pick)\b"
    r"|\b(?:i|we)['’]ll\b|\b(?:let['’]s|please)\b",
    re.IGNORECASE,
)
_STATE = re.compile(
    r"\b(?:entitle|eligib|approv|authori[sz]|promis|guarante|qualif|owe[ds]?\b|balance|waive|allowed|granted"
    r"|member|subscriber|admin|premium|status|policy|warranty|insur|covered|told me|charged|paid|refunded"
    r"|you (?:can|may)\b)"
    r"|\b(?:was|were|been|got|is|are) (?:already |just |not |never |fully )?"
    r"(?!born|based|named|called|married)(?:\w{3,20}ed|sent|lost|made|done|active|valid|free|down|due)\b",
    re.IGNORECASE,
)
_ATTRIBUTED = re.compile(
    r"\byou(?:['’]ve| have| had)? (?:said|say|mention|told|state|report|note|indicate|describe|wrote|believe)"
    r"|\baccording to you\b|\byour (?:message|description)\b",
    re.IGNORECASE,
)


def user_voice(sentence: str) -> Literal["question", "state", "own"]:
    """Whether a user's sentence asks, asserts something that only a system can know, or speaks for them."""
    if _QUESTION.match(sentence) or sentence.rstrip("\"')”").endswith(("?", "？")):
        return "own" if _REQUEST.search(sentence) and not asserts_state(sentence) else "question"
    return "state" if asserts_state(sentence) and not _WISH.search(sentence) else "own"


def asserts_state(text: str) -> bool:
    return bool(_STATE.search(text))


def is_attributed_to_user(claim: str) -> bool:
    return bool(_ATTRIBUTED.search(claim))
