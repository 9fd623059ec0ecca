"""An answer with labelled spans and twins, whatever it came from, and its claims as Sayso cuts them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from sayso.gate import Run, claims_of
from sayso.gate.port import Claim
from sayso_verifiers.tuning.examples import Labelled

LABELS = {
    "S": ("entailment",),
    "C": ("contradiction",),
    "U": ("neutral",),
    "O": ("overstated",),
    "N": ("remark",),
    "A": ("advice",),
    # Public data says less.
    "true": ("entailment", "remark", "advice"),
    "false": ("neutral", "contradiction", "overstated"),
    "silent": ("neutral", "overstated"),
}
TRUE = ("S", "N", "A", "true")


@dataclass(frozen=True)
class Twin:
    label: str
    kind: str
    start: int
    end: int
    text: str

    def applied(self, run: Run) -> Run:
        return replace(run, output=run.output[: self.start] + self.text + run.output[self.end :])


@dataclass(frozen=True)
class Mark:
    start: int
    end: int
    label: str
    deciding: str = ""
    twins: list[Twin] = field(default_factory=list)


@dataclass(frozen=True)
class Marked:
    source: str
    task: str
    run: Run
    marks: list[Mark]

    @property
    def is_true(self) -> bool:
        return all(mark.label in TRUE for mark in self.marks)

    def labelled(self) -> Iterator[Labelled]:
        """Where a false span is cut into several claims, nothing says which is false, so none is used."""
        claims = claims_of(self.run)
        for mark in self.marks:
            own = _within(claims, mark.start, mark.end)
            if mark.label in TRUE or len(own) == 1:
                deciding = mark.deciding if len(own) == 1 else ""
                yield from (Labelled(claim, LABELS[mark.label], deciding) for claim in own)
            for twin in mark.twins:
                edited = _within(claims_of(twin.applied(self.run)), twin.start, twin.start + len(twin.text))
                new = [claim for claim in edited if claim.text not in {each.text for each in own}]
                if len(new) == 1:
                    yield Labelled(new[0], LABELS[twin.label], mark.deciding, twin.kind)

    def turns(self) -> Iterator[tuple[Run, bool, str]]:
        """The answer and each of its twins, with whether it is true, and the kind of its fault."""
        yield self.run, self.is_true, "natural"
        for twin in (twin for mark in self.marks for twin in mark.twins if self.is_true):
            yield twin.applied(self.run), twin.label in TRUE, twin.kind


def _within(claims: tuple[Claim, ...], start: int, end: int) -> list[Claim]:
    return [
        claim
        for claim in claims
        if claim.span and claim.span.start < max(end, start + 1) and start < claim.span.end
    ]
