"""Finds the field that a claim speaks of where that holds another value than the claim gives."""

import re

from sayso_verifiers.reading.facts import Fact
from sayso_verifiers.reading.lexicon import CARRIERS, kinship
from sayso_verifiers.reading.words import spaced, stem, stems, word_set
from sayso_verifiers.rules.arithmetic import SUM
from sayso_verifiers.rules.findings import Finding
from sayso_verifiers.rules.glosses import glosses
from sayso_verifiers.rules.inquiry import Inquiry
from sayso_verifiers.rules.mentions import Mention, is_heading_of, is_period, is_year, match_in
from sayso_verifiers.rules.rows import may_measure
from sayso_verifiers.rules.shares import is_share
from sayso_verifiers.rules.sides import is_other_side
from sayso_verifiers.values import Date, Identifier, Quantity, compare, dimension

MARGIN = 0.25
NAMED = 0.45
_DONE_BY = re.compile(r"\b([a-z]{2,20}ed) (?:to|by) $")
_DID = re.compile(r" ([a-z]{2,20}ed) (?=it\b|the |[A-Z#])")
_SCALES_BY_DIMENSION = {"money": (100,), "percent": (), "time": (60, 1000, 3600)}
_OTHER_SCALES = (100, 1000, 1024, 10**6)
_ID_KEYS = word_set("id")
_OWN_NAME = word_set("name title")
_PARTIAL = word_set("before without excluding items")
_LIST_GAP = re.compile(r"""["']?(?:,? (?:and|or|&) |, )(?:the )?["']?""")


def better_placed(inquiry: Inquiry, mention: Mention, held: Fact) -> Fact | None:
    """A field that the claim names better than the one that holds its value."""
    if not held.is_field:
        if held.source.evidence.kind != "user" and inquiry.fit(held, mention) > 0:
            return None
        rival = named_rival(inquiry, mention)
        if rival and held.source.evidence.kind == "user" and _counts_own_thing(inquiry, mention, held, rival):
            return None
        is_held_too = rival and any(f.is_field and f.source is rival.source for f in mention.facts)
        return None if is_held_too and held.source.evidence.kind == "user" else rival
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
        elif mention.is_id and len(held.record.facts) == 1 and held.label & rival.label:
            # An id that is only listed has none of the details that the claim gives of the rival's record.
            is_better = record_gain > 1.5 and rival.position == 0 and not inquiry.statement.is_negative
        else:
            is_open = rival.record is held.record or (
                field_fit < MARGIN and record_gain > -0.05 and bool(held.keys)
            )
            is_better = is_open and field_gain >= MARGIN and _is_field_named(inquiry, mention, held, rival)
            is_better |= field_gain >= 0 and is_other_side(inquiry, mention, held, rival)
        if is_better and not _is_accounted_for(inquiry, mention, held, rival, record_gain + field_gain):
            gains[rival] = record_gain + field_gain
    return max(gains, key=gains.__getitem__, default=None)


def _counts_own_thing(inquiry: Inquiry, mention: Mention, held: Fact, rival: Fact) -> bool:
    """Whether it repeats the user's "200 flyers", and the field is of something else."""
    counted = inquiry.statement.words_after(mention.end)[:1]
    is_same = any(w.is_content and w.stem in held.words and w.stem not in rival.label for w in counted)
    return is_same and "your" in stems(inquiry.statement.text[: mention.start])[-3:]


def named_rival(inquiry: Inquiry, mention: Mention) -> Fact | None:
    """The field that the claim plainly speaks of, where that holds something else."""
    if mention.value is None:
        return None
    others = [other for other in inquiry.mentions if other.start != mention.start]
    claimed = {fact for other in others for fact in other.facts if not is_heading_of(other, fact)}
    rivals = _rivals(inquiry, mention)
    best = max(reversed(rivals), key=lambda fact: inquiry.fit(fact, mention), default=None)
    if best is None or (best in claimed and len(best.values) == 1):
        return None
    beside = [rival for rival in rivals if rival.record is best.record]
    is_one_day = isinstance(mention.value, Date) and all(
        compare(rival.values[0], best.values[0]) == "same" for rival in beside
    )
    is_alone = len(beside) == 1 or is_one_day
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
    if is_one_day and len(beside) == len(rivals) and _is_own_weekday(inquiry, mention):
        return best
    # The only duration of a small result, or a slip of one of its values, is what the claim is about.
    if len(rivals) == 1 and is_kind_plain and not unknown and len(inquiry.sources) == 1:
        return best
    return next((rival for rival in rivals if rival not in claimed and _is_slip(mention, rival)), None)


def _is_own_weekday(inquiry: Inquiry, mention: Mention) -> bool:
    """ "You travel on a Sunday" has no subject but the one day that the evidence gives."""
    is_weekday = isinstance(mention.value, Date) and mention.value.day is None and not mention.value.month
    return (
        is_weekday and len(inquiry.sources) == 1 and inquiry.statement.words[0].stem in ("you", "it", "that")
    )


def _may_be_reckoned(inquiry: Inquiry, mention: Mention, rival: Fact) -> bool:
    """Whether the figure may be a share, or the rival's own in a unit that the field does not make known."""
    said, found = mention.value, rival.quantity
    if not isinstance(said, Quantity) or found is None:
        return False
    if is_share(inquiry, mention) and inquiry.field_fit(rival, mention) < NAMED:
        return sum(fact.keys == rival.keys for fact in inquiry.near_fields) > 1
    small, large = sorted((abs(said.amount), abs(found.amount)))
    scales = _SCALES_BY_DIMENSION.get(dimension(said.unit) or "", _OTHER_SCALES)
    return bool(said.unit) and not found.unit and any(small * scale == large for scale in scales)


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
    is_plain &= not _may_be_reckoned(inquiry, mention, rival)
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
    if isinstance(value, Quantity) and not value.unit:
        # "3 nights" is no price per night.
        rates = {("per", word.stem) for word in inquiry.statement.words_after(mention.end)[:1]}
        others = [fact for fact in others if not fact.keys or stems(spaced(fact.keys[-1]))[-2:] not in rates]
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
    if _restates_call(inquiry, mention, held):
        return False
    own_gain = inquiry.record_fit(rival, mention, "claim") - max(
        inquiry.record_fit(fact, mention, "claim")
        for fact in list(mention.facts)[-200:]
        if fact.keys == held.keys or fact is held
    )
    is_subject = mention.is_id and held.position == 0 and not held.outer_label
    if own_gain < 0 or (is_subject and (own_gain < MARGIN or inquiry.statement.is_negative)):
        return False
    return mention.value is not None or not _are_legs(inquiry, mention, held, rival)


def _restates_call(inquiry: Inquiry, mention: Mention, held: Fact) -> bool:
    """Whether the claim repeats what a search asked for, and so speaks of no one row of its result."""
    asked = [m for m in inquiry.mentions if any(fact in m.facts for fact in held.source.arguments)]
    is_asked = len(asked) > 1 and any(other.start == mention.start for other in asked)
    return is_asked and not any(other.is_id and other not in asked for other in inquiry.mentions)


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
        if held.label & _ID_KEYS and isinstance(mention.value, Quantity) and inquiry.names_record(mention):
            return False
        if held.label & SUM and rival.label & SUM and inquiry.statement.stems & _PARTIAL:
            return False
        # In "the flight on May 24 was booked", the date is the flight's and not the record's "created".
        is_own = held.record is not rival.record and bool(held.outer_label & inquiry.statement.stems)
        if is_own and not rival.label & inquiry.statement.stems and isinstance(mention.value, Date):
            return False
        return not is_part_of_id and inquiry.field_fit(rival, mention) >= NAMED
    statement = inquiry.statement
    if mention.start == statement.label_end and mention.end + 1 >= len(statement.text):
        label = {word.stem for word in statement.words if word.start < statement.label_end}
        return bool(rival.label & label) and rival.label & label == label - CARRIERS
    if _has_role(inquiry, mention, held, rival):
        return True
    direction = inquiry.label_words(mention).keys() & {"from", "to"}
    is_pair = any(rival in other.facts for other in inquiry.mentions)
    return is_pair and any(rival.label.intersection(inquiry.kin(word)) for word in direction)


def _has_role(inquiry: Inquiry, mention: Mention, held: Fact, rival: Fact) -> bool:
    """Whether a verb beside a name is the rival's key: "assigned to Ana", "Ana reported T-1"."""
    text = inquiry.statement.text
    verb = _DONE_BY.search(text, max(mention.start - 30, 0), mention.start) or _DID.match(text, mention.end)
    is_pair = rival.record is held.record and rival.text[0].isupper() and mention.text[0].isupper()
    if not verb or not is_pair or not held.position or held.label & _OWN_NAME or mention.is_id:
        return False
    return any(kinship(stem(verb[1]), name) > 0.7 for name in rival.label)


def _is_accounted_for(inquiry: Inquiry, mention: Mention, held: Fact, rival: Fact, gain: float) -> bool:
    """Whether the claim gives the rival's value too, and swapping the two would fit no better."""
    for other in inquiry.mentions:
        if other.start != mention.start and rival in other.facts and not is_heading_of(other, rival):
            gain += inquiry.field_fit(held, other) - inquiry.field_fit(rival, other)
            if rival.record is not held.record:
                gain += inquiry.record_fit(held, other) - inquiry.record_fit(rival, other)
            return gain < 2 * MARGIN
    return False


def _is_slip(mention: Mention, rival: Fact) -> bool:
    """Whether a long value has the rival's very characters in another order."""
    said, found = (re.sub(r"\W", "", text.removesuffix(".0")).lower() for text in (mention.text, rival.text))
    return len(said) >= 4 and said != found and sorted(said) == sorted(found)
