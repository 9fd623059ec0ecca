"""Ways in which a claim can have all the right values and still say something else."""

from collections.abc import Sequence
from itertools import pairwise

from sayso_verifiers.reading.facts import Fact
from sayso_verifiers.reading.lexicon import CARRIERS
from sayso_verifiers.reading.words import word_set
from sayso_verifiers.rules.glosses import glosses
from sayso_verifiers.rules.grounding import Grounding
from sayso_verifiers.rules.inquiry import Inquiry
from sayso_verifiers.rules.rivals import MARGIN, listed_with
from sayso_verifiers.rules.rows import may_measure
from sayso_verifiers.values import Quantity, Time

_PLAIN_KEYS = word_set(
    "name title summary status state type kind category class date day time month at period"
)
_IN_FORCE = word_set("active enabled valid current")


def leaves_meaning_open(inquiry: Inquiry, groundings: Sequence[Grounding], used: Sequence[Fact]) -> bool:
    """`used` are the facts behind every supporting finding."""
    has_gap = any(gap(inquiry, groundings) for gap in (_roles, _field, _members, _unnamed, _lapsed))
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


def _unnamed(inquiry: Inquiry, groundings: Sequence[Grounding]) -> bool:
    """The key gives a name or date a part that the claim does not: an allergy is not a drug that is taken."""
    # Beside a figure, a name only picks the row. With no verb of its own, "A is B" gives it no part.
    has_figure = any(isinstance(m.value, Quantity | Time) for m in inquiry.mentions)
    verbs = (
        w for w in inquiry.statement.content if not any(m.start <= w.start < m.end for m in inquiry.mentions)
    )
    is_bare = len(groundings) > 1 and not any(word.stem in CARRIERS for word in verbs)
    for grounding in groundings:
        fact, mention = grounding.fact, grounding.mention
        if (
            not fact
            or not fact.keys
            or fact.is_argument
            or mention.is_id
            or isinstance(mention.value, Quantity)
        ):
            continue
        said = {kin for word in inquiry.label_words(mention) for kin in inquiry.kin(word)}
        # What a call was given or did is named by its tool.
        if fact.source.changes or any(other.is_argument for other in mention.facts):
            continue
        twins = [f for f in fact.record.facts if f.keys[-1:] == fact.keys[-1:] and f.text != fact.text]
        if any(said.isdisjoint(fact.label - twin.label) for twin in twins):
            return True
        is_subject = fact is fact.record.facts[0] and len(fact.record.facts) > 1
        is_named = fact.label & (_PLAIN_KEYS | said | word_set(mention.text))
        if not (is_subject or is_named or has_figure or is_bare):
            return True
    return False


def _lapsed(inquiry: Inquiry, groundings: Sequence[Grounding]) -> bool:
    """The record is switched off, and the claim speaks of it without saying so."""
    return any(
        flag.truth is False and flag.label & _IN_FORCE and not flag.label & inquiry.statement.stems
        for record in {grounding.fact.record for grounding in groundings if grounding.fact}
        for flag in record.facts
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
