"""What the model reads about a field. Training and checking both make it here."""

from collections.abc import Sequence
from decimal import Decimal

from sayso.gate.port import Claim, Evidence
from sayso.text.words import pieces, stem
from sayso_verifiers.evidence.languages import is_foreign
from sayso_verifiers.evidence.library import library_of
from sayso_verifiers.evidence.picking import WHOLE, Picked
from sayso_verifiers.evidence.ranking import rank
from sayso_verifiers.evidence.writing import write_premise
from sayso_verifiers.fields.finding import Finding
from sayso_verifiers.fields.items import item_name
from sayso_verifiers.fields.names import words_of
from sayso_verifiers.fields.notes import notes_for, written
from sayso_verifiers.fields.query import Query
from sayso_verifiers.fields.strings import is_choice
from sayso_verifiers.model import Pair
from sayso_verifiers.model.marks import Mark

_PICKED = 170
"""The notes have the value's own lines, so a long source needs less room than it does for an answer."""
_OPENING_LINES = 3
_SMALL_LINE = 16
_DESCRIPTION_WORDS = 24
_LONGEST_VALUE = 200
_VERBS = ("is", "was", "can", "has")

_Words = list[tuple[str, Mark]]


def pair_for(query: Query, finding: Finding) -> Pair:
    """The hypothesis, its notes and its marks. The premise comes from `premise_for`."""
    words = _answer(query) if isinstance(query.value, bool) else _statement(query, finding)
    hypothesis = " ".join(word for word, _ in words).rstrip(".") + "."
    marked = zip(hypothesis.split(), words, strict=False)
    marks = tuple(int(mark) for word, (_, mark) in marked for _ in pieces(word))
    return Pair("", hypothesis, notes_for(query, finding), marks)


def premise_for(query: Query, hypotheses: Sequence[str], scale: float = 1) -> str:
    """A short source whole, so that its fields share one reading, or else its closest lines and its first."""
    library = library_of((Evidence("source", "document", query.source.text),))
    picked = Picked(library, int(WHOLE * scale))
    if not picked.take_whole([0]):
        picked = Picked(library, int(_PICKED * scale))
        opening = library.sources[0].content.children[:_OPENING_LINES]
        picked.take(node for node in opening if node.size <= _SMALL_LINE)
        rankings = [rank(library, Claim("field", each), None, {0}).nodes for each in hypotheses]
        for _, node in sorted(
            ((at, node) for each in rankings for at, node in enumerate(each)), key=lambda p: p[0]
        ):
            # A short line is often a label or a value whose other half is the next line or the last.
            near = node.parent.children[max(0, node.place - 1) : node.place + 2] if node.parent else []
            _ = picked.take([node, *(each for each in near if each.size <= _SMALL_LINE)]) or picked.take(
                [node]
            )
    return write_premise(picked, None)


def _statement(query: Query, finding: Finding) -> _Words:
    place = finding.places[0] if finding.places else None
    is_as_printed = place is not None and place.match == "same" and not place.power
    if place and is_as_printed and not written(query, place.span).endswith(")"):
        value, name = (
            written(query, place.span),
            query.name.without_unit if place.has_unit else query.name.spoken,
        )
    elif isinstance(query.value, str):
        value, name = query.value[:_LONGEST_VALUE], query.name.spoken
        value = value.replace("_", " ").lower() if is_choice(query) else value
    else:
        value, name = f"{Decimal(repr(query.value)).normalize():,f}"[:_LONGEST_VALUE], query.name.spoken
    beside = place.label.words if place else frozenset()
    named = [(word, _name_mark(word, beside)) for word in name.split()] + _about(query)
    opening = _plain("One of the" if query.is_listed else "The")
    return [
        *opening,
        *named,
        *_plain("is"),
        *((word, _value_mark(query, finding, word)) for word in value.split()),
    ]


def _answer(query: Query) -> _Words:
    """A name such as "has_garden" as a statement or its denial. Any other is answered yes or no."""
    first, *rest = words = query.name.spoken.split()
    if rest and first in _VERBS:
        denial = "" if query.value else " no" if first == "has" else " not"
        opening, words, closing = f"It {first}{denial}", rest, ""
    else:
        opening, closing = "The answer to", "is yes" if query.value else "is no"
    named = [(word, _word_mark(query, word)) for word in words]
    return [*_plain(opening), *named, *_about(query), *_plain(closing)]


def _about(query: Query) -> _Words:
    """Which item or subject it is of, and what the user's schema says of the field."""
    is_named = query.subject and words_of(query.subject) <= query.source.segments_with.keys()
    owner = item_name(query) or (query.subject if is_named else "")
    described = " ".join(query.description.split()[:_DESCRIPTION_WORDS]).rstrip(".")
    return _plain(f"of {owner}" if owner else "") + _plain(f"({described})" if described else "")


def _plain(text: str) -> _Words:
    return [(word, Mark.PLAIN) for word in text.split()]


def _name_mark(word: str, beside: frozenset[str]) -> Mark:
    """A name in other words than the source's is usual, so none of its words is marked absent."""
    if stem(word) in beside:
        return Mark.SHOWN
    is_similar = len(word) > 3 and any(len(each) > 2 and word.startswith(each[:4]) for each in beside)
    return Mark.SIMILAR if is_similar else Mark.PLAIN


def _word_mark(query: Query, word: str) -> Mark:
    words = words_of(word)
    if not words:
        return Mark.PLAIN
    if words <= query.source.segments_with.keys():
        return Mark.SHOWN
    return Mark.PLAIN if is_foreign(query.source.language) else Mark.ABSENT


def _value_mark(query: Query, finding: Finding, word: str) -> Mark:
    if not finding.places:
        return _word_mark(query, word) if is_choice(query) else Mark.VALUE_ABSENT
    place = finding.places[0]
    if place.match != "same":
        return Mark.COUNT_ABSENT
    is_outranked = finding.rivals and not query.name.words <= place.label.words
    if finding.is_misplaced or is_outranked:
        return Mark.MISPLACED
    return Mark.VALUE_DERIVED if place.power else Mark.VALUE_SHOWN
