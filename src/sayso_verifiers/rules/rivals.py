"""Finds the field that a claim speaks of where that holds another value than the claim gives."""

import re

from sayso_verifiers.reading.facts import Fact
from sayso_verifiers.reading.lexicon import CARRIERS
from sayso_verifiers.reading.words import spaced, stems
from sayso_verifiers.rules.arithmetic import SUM
from sayso_verifiers.rules.findings import Finding
from sayso_verifiers.rules.glosses import glosses
from sayso_verifiers.rules.inquiry import Inquiry
from sayso_verifiers.rules.mentions import Mention, is_period, is_year, match_in
from sayso_verifiers.rules.rows import may_measure
from sayso_verifiers.values import Date, Identifier, Quantity

MARGIN = 0.25
NAMED = 0.45
_LIST_GAP = re.compile(r"""["']?(?:,? (?:and|or|&) |, )(?:the )?["']?""")


def better_placed(inquiry: Inquiry, mention: Mention, held: Fact) -> Fact | None:
    """A field that the claim names better than the one that holds its value."""
    if not held.is_field:
        if held.source.evidence.kind != "user" and inquiry.fit(held, mention) > 0:
            return None
        return named_rival(inquiry, mention)
    record_fit, field_fit = inquiry.record_fit(held, mention), inquiry.field_fit(held, mention)
    fellows = held.record.facts if held.is_argument and not mention.value else ()
    gains = {}
    for rival in (
        *_rivals(inquiry, mention),
        *(f for f in fellows if f not in mention.facts and not f.values),
    ):
        record_gain = 0.0 if rival.record is held.record else inquiry.record_fit(rival, mention) - record_fit
        field_gain = inquiry.field_fit(rival, mention) - field_fit
        if rival.keys == held.keys:
            is_better = (
                record_gain >= MARGIN and field_gain > -MARGIN and _is_meant(inquiry, mention, held, rival)
            )
        else:
            is_open = rival.record is held.record or (
                field_fit < MARGIN and record_gain > -0.05 and bool(held.keys)
            )
            is_better = is_open and field_gain >= MARGIN and _is_field_named(inquiry, mention, held, rival)
        if is_better and not _is_accounted_for(inquiry, mention, held, rival, record_gain + field_gain):
            gains[rival] = record_gain + field_gain
    return max(gains, key=gains.__getitem__, default=None)


def named_rival(inquiry: Inquiry, mention: Mention) -> Fact | None:
    """The field that the claim plainly speaks of, where that holds something else."""
    if mention.value is None:
        return None
    claimed = {fact for other in inquiry.mentions if other.start != mention.start for fact in other.facts}
    rivals = _rivals(inquiry, mention)
    best = max(reversed(rivals), key=lambda fact: inquiry.fit(fact, mention), default=None)
    if best is None or (best in claimed and len(best.values) == 1):
        return None
    is_alone = sum(rival.record is best.record for rival in rivals) == 1
    is_kind_plain = not isinstance(mention.value, Quantity) or bool(mention.value.unit)
    record_fit = inquiry.record_fit(best, mention)
    fellows = [rival for rival in rivals if rival.keys == best.keys and rival.text != best.text]
    is_record_named = record_fit >= NAMED and all(
        inquiry.record_fit(f, mention) < record_fit for f in fellows
    )
    if inquiry.field_fit(best, mention) >= NAMED and (is_record_named or not fellows):
        return best
    unknown = [w for w in inquiry.statement.content if not inquiry.kin(w.stem) and w.stem not in CARRIERS]
    if len(unknown) > 1:
        return None
    if is_alone and is_kind_plain and is_record_named:
        return best
    # The only duration of a small result, or a slip of one of its values, is what the claim is about.
    if len(rivals) == 1 and is_kind_plain and not unknown and len(inquiry.sources) == 1:
        return best
    return next((rival for rival in rivals if rival not in claimed and _is_slip(mention, rival)), None)


def conflict(inquiry: Inquiry, mention: Mention, rival: Fact, held: Fact | None = None) -> Finding:
    """Another value is in the mention's place. That contradicts only if nothing else could be meant."""
    statement = inquiry.statement
    glossed = {word for gloss in glosses(inquiry) for word in gloss.words}
    near = [w for w in statement.content if statement.segment(w.start) == statement.segment(mention.start)]
    unknown = [w for w in near if not inquiry.kin(w.stem) and w.stem not in CARRIERS and w not in glossed]
    is_sum = bool(statement.stems & SUM) and not rival.label & SUM
    # "The delivery fee" is not the price, though a price is a kind of fee.
    is_other_kind = any(
        rival.label.intersection(inquiry.kin(after.stem))
        and after.stem not in rival.label
        and after.start == word.end + 1
        for word in unknown
        for after in statement.words_after(word.end)[:1]
    )
    is_plain = len(unknown) <= 1 and not statement.is_negative and not is_sum and not is_other_kind
    detail = f"says {mention.text}; {rival.describe()}" + (
        f" ({held.describe()})" if held and held.is_field else ""
    )
    # What is proposed or supposed need not be in any record yet.
    is_sure = not (
        held
        and inquiry.is_proposal
        and not rival.source.changes
        and rival.keys == held.keys
        and "new" in statement.stems
    )
    is_supposed = inquiry.is_supposed(mention.start)
    return Finding(
        "contradicted" if is_plain and not is_supposed else "unsupported",
        detail,
        (rival,),
        is_sure=is_sure and not (held and is_supposed),
    )


def listed_with(inquiry: Inquiry, mention: Mention) -> list[Mention]:
    """The mentions of the same field that stand in one list with this one, as in "A, B and C"."""
    keys = {fact.keys for fact in mention.facts}
    lists: list[list[Mention]] = []
    for other in inquiry.mentions:
        if other.start == mention.start or any(fact.keys in keys for fact in other.facts):
            if not lists or not _LIST_GAP.fullmatch(inquiry.statement.text, lists[-1][-1].end, other.start):
                lists.append([])
            lists[-1].append(other)
    own = next((found for found in lists if any(m.start == mention.start for m in found)), [])
    return [other for other in own if other.start != mention.start]


def _rivals(inquiry: Inquiry, mention: Mention) -> list[Fact]:
    """Fields near the claim that hold another value of the same kind."""
    value = mention.value
    others = [fact for fact in inquiry.near_fields if fact.kind == "scalar" and fact not in mention.facts]
    if mention.is_vague and not inquiry.statement.is_short_answer:
        counted = {
            kin for word in inquiry.statement.words_after(mention.end)[:1] for kin in inquiry.kin(word.stem)
        }
        others = [f for f in others if f.keys and counted.intersection(stems(spaced(f.keys[-1]))[-1:])]
    keys = {fact.keys for fact in mention.facts if fact.is_field}
    if value is None:
        return [fact for fact in others if fact.keys in keys or not fact.values]
    if isinstance(value, Quantity):
        is_dated = is_year(value) or is_period(value)
        others = [
            fact
            for fact in others
            if fact.keys in keys
            or may_measure(fact, value)
            or (is_dated and fact.values and isinstance(fact.values[0], Date))
        ]
    return [fact for fact in others if match_in(value, fact) == "different"]


def _is_meant(inquiry: Inquiry, mention: Mention, held: Fact, rival: Fact) -> bool:
    """Whether the claim speaks of the rival's record and not of the sibling that holds its value."""
    if rival.outer_label != held.outer_label or inquiry.record_fit(rival, mention, "near") <= 0:
        return False
    if any(rival in other.facts for other in listed_with(inquiry, mention)):
        return False
    own_gain = inquiry.record_fit(rival, mention, "claim") - max(
        inquiry.record_fit(fact, mention, "claim")
        for fact in list(mention.facts)[-200:]
        if fact.keys == held.keys or fact is held
    )
    is_subject = isinstance(mention.value, Identifier) and held.position == 0 and not held.outer_label
    if own_gain < 0 or (is_subject and (own_gain < MARGIN or inquiry.statement.is_negative)):
        return False
    return mention.value is not None or not _are_legs(inquiry, mention, held, rival)


def _are_legs(inquiry: Inquiry, mention: Mention, held: Fact, rival: Fact) -> bool:
    """Whether the claim gives the ends of a journey, and the rival is only a stop between its legs."""
    has_direction = inquiry.label_words(mention).keys() & {"from", "to"}
    is_unnamed = not any(
        isinstance(other.value, Identifier) and any(f.record is rival.record for f in other.facts)
        for other in inquiry.mentions
    )
    return (
        bool(has_direction)
        and is_unnamed
        and any(
            fact.text == rival.text and fact.keys != rival.keys
            for row in (rival.record.parent.children[:10] if rival.record.parent else ())
            for fact in row.facts
        )
        and any(fact.record.parent is rival.record.parent for fact in (held, *mention.facts))
    )


def _is_field_named(inquiry: Inquiry, mention: Mention, held: Fact, rival: Fact) -> bool:
    """Words can name the field of a number from anywhere near; of a name, only as its label or direction."""
    if mention.value is not None:
        is_part_of_id = (
            isinstance(mention.value, Quantity)
            and held.quantity is None
            and len(held.words) > 1
            and any(isinstance(v, Identifier) for v in held.values)
        )
        return not is_part_of_id and inquiry.field_fit(rival, mention) >= NAMED
    statement = inquiry.statement
    if mention.start == statement.label_end and mention.end + 1 >= len(statement.text):
        label = {word.stem for word in statement.words if word.start < statement.label_end}
        return bool(rival.label & label) and rival.label & label == label - CARRIERS
    direction = inquiry.label_words(mention).keys() & {"from", "to"}
    is_pair = any(rival in other.facts for other in inquiry.mentions)
    return is_pair and any(rival.label.intersection(inquiry.kin(word)) for word in direction)


def _is_accounted_for(inquiry: Inquiry, mention: Mention, held: Fact, rival: Fact, gain: float) -> bool:
    """Whether the claim gives the rival's value too, and swapping the two would fit no better."""
    for other in inquiry.mentions:
        if other.start != mention.start and rival in other.facts:
            gain += inquiry.field_fit(held, other) - inquiry.field_fit(rival, other)
            if rival.record is not held.record:
                gain += inquiry.record_fit(held, other) - inquiry.record_fit(rival, other)
            return gain < 2 * MARGIN
    return False


def _is_slip(mention: Mention, rival: Fact) -> bool:
    """Whether a long value has the rival's very characters in another order."""
    said, found = (re.sub(r"\W", "", text.removesuffix(".0")).lower() for text in (mention.text, rival.text))
    return len(said) >= 4 and said != found and sorted(said) == sorted(found)
