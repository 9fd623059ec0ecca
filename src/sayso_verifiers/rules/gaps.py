"""Ways in which a claim can have all the right values and still say something else."""

from collections.abc import Sequence
from itertools import pairwise

from sayso_verifiers.reading.facts import Fact
from sayso_verifiers.reading.lexicon import CARRIERS
from sayso_verifiers.rules.glosses import glosses
from sayso_verifiers.rules.grounding import Grounding
from sayso_verifiers.rules.inquiry import Inquiry
from sayso_verifiers.rules.rivals import MARGIN, listed_with
from sayso_verifiers.rules.rows import may_measure
from sayso_verifiers.values import Quantity


def leaves_meaning_open(inquiry: Inquiry, groundings: Sequence[Grounding], used: Sequence[Fact]) -> bool:
    """`used` are the facts behind every supporting finding."""
    has_gap = any(gap(inquiry, groundings) for gap in (_roles, _field, _members))
    return has_gap or _other_field(inquiry, groundings, used)


def _roles(inquiry: Inquiry, groundings: Sequence[Grounding]) -> bool:
    """It relates two names, and shared words cannot show that they are the right way round."""
    statement = inquiry.statement
    names = [g for g in groundings if g.fact and g.mention.value is None and g.mention.text[:1].isupper()]
    glossed = {word for gloss in glosses(inquiry) for word in gloss.words}
    for first, second in pairwise(names):
        if statement.segment(first.mention.start) != statement.segment(second.mention.start):
            continue
        between = [w for w in statement.content if first.mention.end <= w.start < second.mention.start]
        between = [word for word in between if word not in glossed]
        # In "Una is in room Ash", the key stands right before its own value.
        if (
            between
            and second.fact
            and between[-1].stem in second.fact.label
            and between[-1].end + 1 == second.mention.start
        ):
            between.pop()
        labels = [fact.label for g in (first, second) for fact in g.mention.facts]
        if any(word.stem not in CARRIERS or any(word.stem in label for label in labels) for word in between):
            return True
    return False


def _field(inquiry: Inquiry, groundings: Sequence[Grounding]) -> bool:
    """A number is in the right record, but the claim does not say which of its like fields it means."""
    stated = {held for other in groundings for held in other.mention.facts}
    return any(
        other not in stated and may_measure(other, value)
        for grounding in groundings
        if grounding.fact and isinstance(value := grounding.mention.value, Quantity)
        if inquiry.field_fit(grounding.fact, grounding.mention) < MARGIN
        for other in grounding.fact.record.facts
    )


def _other_field(inquiry: Inquiry, groundings: Sequence[Grounding], used: Sequence[Fact]) -> bool:
    """It names a field of the record and leaves out what that holds: a zero, or another name."""
    stated = {held for other in groundings for held in other.mention.facts}
    facts = [fact for fact in used if fact.is_field and not fact.is_argument]
    known = frozenset[str]().union(
        *(f.label | f.outer_label | f.source.tool_words | {*f.words} for f in facts)
    )
    said = [word.stem for word in inquiry.statement.content if known.isdisjoint(inquiry.kin(word.stem))]
    named = {kin for word in said for kin, strength in inquiry.kin(word).items() if strength > 0.7}
    return any(
        other.kind == "scalar"
        and other not in stated
        and named.intersection(other.label)
        and (other.quantity.amount == 0 if other.quantity else not other.values and other.position > 0)
        for fact in facts
        for other in fact.record.facts
    )


def _members(inquiry: Inquiry, groundings: Sequence[Grounding]) -> bool:
    """It says of "A and B" what only one of them has."""
    for grounding in groundings:
        listed = [grounding.mention, *listed_with(inquiry, grounding.mention)] if grounding.fact else []
        members = [{fact.record for fact in mention.facts} for mention in listed]
        for other in groundings if len(listed) > 1 else ():
            holders = {fact.record for fact in other.mention.facts}
            is_listed = any(mention.start == other.mention.start for mention in listed)
            if not is_listed and len({holders.isdisjoint(records) for records in members}) > 1:
                return True
    return False
