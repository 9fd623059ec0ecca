"""One answer to check, with everything that the agent had seen before it answered."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from sayso.gate.port import Evidence


class CitedSpan(NamedTuple):
    """A provider's word that some characters of the answer rest on one piece of evidence."""

    start: int
    end: int
    invocation_ref: str
    excerpt: str | None = None


@dataclass(frozen=True, kw_only=True)
class Run:
    """The gate's input, whatever format it was read from."""

    id: str | None = None
    question: str | None = None
    evidence: tuple[Evidence, ...] = ()
    """As `arrange_evidence` returns it."""
    output: object = None
    """What the agent gave. `None` if it gave nothing."""
    form: Literal["prose", "claim", "structured"] = "prose"
    """How `output` is read: as text to derive claims from, as one claim, or as Executor output."""
    citations: tuple[CitedSpan, ...] = ()
    """What a provider says that spans of a prose `output` rest on."""
    verifier_output: object = None
    """A reply that was made elsewhere. Only a verifier that replays is given it."""
    notes: tuple[str, ...] = ()
    """What the report should say about the input, such as text that was left unchecked."""
    metadata: Mapping[str, str] = field(default_factory=dict, hash=False)
    """Such as `agent`, `version` and `environment`. It is only stored."""

    def __post_init__(self) -> None:
        # A run that was stored as JSON has lists here.
        object.__setattr__(self, "citations", tuple(CitedSpan(*cited) for cited in self.citations))


def arrange_evidence(
    *,
    system: Sequence[str] = (),
    user: Sequence[str] = (),
    documents: Sequence[Evidence] = (),
    invocations: Sequence[Evidence] = (),
) -> tuple[Evidence, ...]:
    """Put evidence in order and make its ids unique.

    The system's turns become one piece, `system`, and the user's another, `user`. Where an id is reused the
    latest piece keeps it, and the earlier ones become `ID#1`, `ID#2` and so on.
    """
    pieces = []
    if system:
        pieces.append(Evidence("system", "system", "\n\n".join(system)))
    if user:
        pieces.append(Evidence("user", "user", "\n\n".join(user)))
    pieces += [*documents, *invocations]

    latest = {piece.id: index for index, piece in enumerate(pieces)}
    uses: Counter[str] = Counter()
    for index, piece in enumerate(pieces):
        if latest[piece.id] != index:
            name = piece.id
            while name in latest:
                uses[piece.id] += 1
                name = f"{piece.id}#{uses[piece.id]}"
            pieces[index] = replace(piece, id=name)
    return tuple(pieces)
