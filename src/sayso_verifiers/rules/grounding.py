"""Ties each value that a claim mentions to a fact, in the right record and the right field."""

from dataclasses import dataclass, replace
from typing import Literal

from sayso_verifiers.reading.facts import Fact
from sayso_verifiers.reading.lexicon import CARRIERS
from sayso_verifiers.reading.words import spaced, stems
from sayso_verifiers.rules.arithmetic import SUM, Operand, derive
from sayso_verifiers.rules.findings import Finding
from sayso_verifiers.rules.inquiry import Inquiry
from sayso_verifiers.rules.mentions import Mention, is_year, match_in
from sayso_verifiers.rules.rows import may_measure
from sayso_verifiers.values import Quantity

_MARGIN = 0.25
_NAMED = 0.45
_MOST_CANDIDATES = 300
_NEAREST_SENTENCES = 8


@dataclass(frozen=True)
class Grounding:
    """What became of one mention."""

    mention: Mention
    status: Literal["found", "loose", "missing", "wrong"]
    """`loose` is there, but nothing ties it to the claim. `wrong` has another value in its place."""
    finding: Finding
    fact: Fact | None = None


def ground(inquiry: Inquiry) -> list[Grounding]:
    """Ground each mention in turn, so that one number can be worked out from those before it."""
    placed = [_place(inquiry, mention) for mention in inquiry.mentions]
    if all(_is_settled(inquiry, grounding) for grounding in placed):
        return placed
    return _work_out(inquiry, placed, _stated_earlier(inquiry))[0]


def _is_settled(inquiry: Inquiry, grounding: Grounding) -> bool:
    if not isinstance(grounding.mention.value, Quantity):
        return True
    if grounding.status != "found" or grounding.fact is None:
        return False
    # A "total" that is some row's own figure may be there by chance.
    return not (inquiry.statement.stems & SUM and grounding.fact.is_field and not grounding.fact.label & SUM)


def _work_out(
    inquiry: Inquiry, placed: list[Grounding], earlier: list[Operand]
) -> tuple[list[Grounding], list[Operand]]:
    results = list(placed)
    for at, grounding in enumerate(placed):
        if _is_settled(inquiry, grounding):
            continue
        others = [other for other in results if other is not grounding]
        derivation = derive(inquiry, grounding.mention, [*earlier, *_operands(others)])
        if derivation is None:
            continue
        result, said = derivation.result, grounding.mention.text
        if derivation.holds:
            finding = Finding("reasonable_inference", f"{said} is {result.working} = {result}", result.facts)
            results[at] = Grounding(grounding.mention, "found", finding)
        elif not grounding.mention.facts or grounding.status == "wrong" or grounding.mention.is_vague:
            finding = Finding("contradicted", f"says {said}; {result.working} = {result}", result.facts)
            results[at] = Grounding(grounding.mention, "wrong", finding)
    return results, [*earlier, *_operands(results)]


def _operands(groundings: list[Grounding]) -> list[Operand]:
    return [
        Operand(value.amount, value.unit, grounding.finding.facts)
        for grounding in groundings
        if isinstance(value := grounding.mention.value, Quantity) and not value.ordinal and not is_year(value)
        if grounding.status in ("found", "loose")
    ]


def _stated_earlier(inquiry: Inquiry) -> list[Operand]:
    """The numbers of the claims before this one, as far as the evidence bears them out."""
    stated: list[Operand] = []
    for text in inquiry.statement.claim.preceding:
        earlier = inquiry.about(text)
        if any(isinstance(value, Quantity) for value in earlier.statement.values):
            numbers = [mention for mention in earlier.mentions if isinstance(mention.value, Quantity)]
            stated = _work_out(earlier, [_present(mention) for mention in numbers], stated)[1]
    return stated


def _present(mention: Mention) -> Grounding:
    fact = next(iter(mention.facts), None)
    if fact is None:
        return Grounding(mention, "missing", Finding("unsupported", ""))
    return Grounding(mention, "found", Finding("direct_observation", "", (fact,)), fact)


def _place(inquiry: Inquiry, mention: Mention) -> Grounding:
    mention = _with_near_matches(inquiry, mention)
    if not mention.facts:
        return _absent(inquiry, mention)
    best = _best_holder(inquiry, mention)
    if best.replaced_by is not None and not inquiry.is_about_past and not _is_wished(inquiry, mention):
        later = best.replaced_by
        detail = f"says {mention.text}, as {best.source.id} did, but the later {later.describe()}"
        return Grounding(mention, "wrong", Finding("contradicted", detail, (later, best)))
    rival = None if _is_wished(inquiry, mention) else _better_placed(inquiry, mention, best)
    if rival is not None:
        return _wrong(inquiry, mention, rival, f" ({best.describe()})" if best.is_field else "")
    is_plain = mention.facts[best] == "same" and best.source.evidence.kind != "user"
    finding = Finding("direct_observation" if is_plain else "reasonable_inference", best.describe(), (best,))
    return Grounding(mention, "found" if _is_tied(inquiry, mention, best) else "loose", finding, best)


def _with_near_matches(inquiry: Inquiry, mention: Mention) -> Mention:
    """Add the facts that match after conversion or rounding. Only those that the claim is about may."""
    value = mention.value
    if value is None:
        return mention
    fields = [
        fact
        for fact in inquiry.near_fields
        if fact.values and (not isinstance(value, Quantity) or _is_about(inquiry, mention, fact))
    ]
    matches = {
        fact: match_in(value, fact) for fact in (*fields, *inquiry.near_sentences[:_NEAREST_SENTENCES])
    }
    near = {fact: match for fact, match in matches.items() if match and match != "different"}
    return replace(mention, facts=near | mention.facts)


def _is_about(inquiry: Inquiry, mention: Mention, fact: Fact) -> bool:
    measured = (
        isinstance(mention.value, Quantity)
        and mention.value.unit
        and any(isinstance(value, Quantity) and value.unit for value in fact.values)
    )
    return bool(measured) or inquiry.field_fit(fact, mention) >= _NAMED


def _best_holder(inquiry: Inquiry, mention: Mention) -> Fact:
    def merit(fact: Fact) -> float:
        fit = _fit(inquiry, mention, fact) if fact.is_field else _sentence_fit(inquiry, mention, fact)
        fit -= 0.3 * (mention.facts[fact] in ("rounded", "within")) + 0.1 * fact.is_argument
        fit -= 0.5 * (fact.source.evidence.kind == "user") + 0.5 * (not _is_plausible(mention, fact))
        return fit - 1.5 * (fact.replaced_by is not None and not inquiry.is_about_past)

    candidates = list(mention.facts)
    if len(candidates) > _MOST_CANDIDATES:
        near = {*inquiry.near_fields, *inquiry.near_sentences}
        candidates = [*candidates[-_MOST_CANDIDATES:], *(fact for fact in candidates if fact in near)]
    return max(reversed(candidates), key=merit)


def _fit(inquiry: Inquiry, mention: Mention, fact: Fact) -> float:
    return inquiry.record_fit(fact, mention) + inquiry.field_fit(fact, mention)


def _sentence_fit(inquiry: Inquiry, mention: Mention, fact: Fact) -> float:
    words = set(fact.words)
    near = inquiry.label_words(mention).items()
    return sum(
        weight for word, weight in near if word not in CARRIERS and not words.isdisjoint(inquiry.kin(word))
    )


def _is_plausible(mention: Mention, fact: Fact) -> bool:
    return not (isinstance(mention.value, Quantity) and fact.quantity) or may_measure(fact, mention.value)


def _is_tied(inquiry: Inquiry, mention: Mention, fact: Fact) -> bool:
    """Whether anything but the number itself leads to this fact."""
    value = mention.value
    if not isinstance(value, Quantity):
        return True
    if not fact.is_field:
        return _sentence_fit(inquiry, mention, fact) > 0 or fact in inquiry.near_sentences[:1]
    if inquiry.field_fit(fact, mention) >= _MARGIN and not mention.is_vague:
        return True
    if mention.is_vague:
        return any(word.stem in fact.label for word in inquiry.statement.words_after(mention.end)[:2])
    is_distinctive = (
        abs(value.amount) >= 100 or value.step < 1 or (value.unit and fact.quantity and fact.quantity.unit)
    )
    return bool(is_distinctive) and _is_plausible(mention, fact)


def _is_wished(inquiry: Inquiry, mention: Mention) -> bool:
    """Whether the claim repeats what the user asked for, which no record has to hold yet."""
    if not inquiry.is_proposal:
        return False
    words = [word.stem for word in inquiry.statement.content if mention.start <= word.start < mention.end]
    spoken = [*mention.facts, *(inquiry.index.by_word.get(words[0], ()) if words else ())]
    return any(fact.source.evidence.kind == "user" and inquiry.may_use(fact) for fact in spoken)


def _rivals(inquiry: Inquiry, mention: Mention) -> list[Fact]:
    """Fields near the claim that hold another value of the same kind."""
    value = mention.value
    others = [fact for fact in inquiry.near_fields if fact.kind == "scalar" and fact not in mention.facts]
    if mention.is_vague:
        counted = [word.stem for word in inquiry.statement.words_after(mention.end)[:1]]
        others = [
            f for f in others if any(word in stems(spaced(f.keys[-1]))[-1:] for word in counted if f.keys)
        ]
    if value is None:
        keys = {fact.keys for fact in mention.facts}
        return [fact for fact in others if fact.keys in keys or not fact.values]
    keys = {fact.keys for fact in mention.facts if fact.is_field}
    return [
        fact
        for fact in others
        if match_in(value, fact) == "different"
        if not isinstance(value, Quantity) or fact.keys in keys or may_measure(fact, value)
    ]


def _better_placed(inquiry: Inquiry, mention: Mention, held: Fact) -> Fact | None:
    """A field that the claim names better than the one that holds its value."""
    if not held.is_field:
        if held.source.evidence.kind != "user" and _sentence_fit(inquiry, mention, held) > 0:
            return None
        return _named_rival(inquiry, mention)
    record_fit, field_fit = inquiry.record_fit(held, mention), inquiry.field_fit(held, mention)
    gains = {}
    fellow_arguments = [
        f for f in held.record.facts if held.is_argument and f not in mention.facts and not f.values
    ]
    for rival in (*_rivals(inquiry, mention), *(() if mention.value else fellow_arguments)):
        record_gain = 0.0 if rival.record is held.record else inquiry.record_fit(rival, mention) - record_fit
        field_gain = inquiry.field_fit(rival, mention) - field_fit
        if rival.keys == held.keys and rival.outer_label != held.outer_label:
            continue
        if rival.keys == held.keys:
            is_better = (
                record_gain >= _MARGIN
                and field_gain > -_MARGIN
                and inquiry.record_fit(rival, mention, own_only=True) > 0
            )
        else:
            is_open = rival.record is held.record or (
                field_fit < _MARGIN and record_gain > -0.05 and bool(held.keys)
            )
            is_better = is_open and field_gain >= _MARGIN and _is_field_named(inquiry, mention, rival)
        if is_better and not _is_accounted_for(inquiry, mention, held, rival, record_gain + field_gain):
            gains[rival] = record_gain + field_gain
    return max(gains, key=gains.__getitem__, default=None)


def _is_field_named(inquiry: Inquiry, mention: Mention, rival: Fact) -> bool:
    """Words can name the field of a number from anywhere near; of a name, only as its label or direction."""
    if mention.value is not None:
        return inquiry.field_fit(rival, mention) >= _NAMED
    statement = inquiry.statement
    label = {word.stem for word in statement.words if word.start < statement.label_end}
    direction = inquiry.label_words(mention).keys() & {"from", "to"}
    if mention.start == statement.label_end and mention.end + 1 >= len(statement.text):
        return (
            bool(label)
            and label >= set(rival.label & label) > set()
            and rival.label & label == label - CARRIERS
        )
    is_pair = any(other.facts.keys() & {rival} for other in inquiry.mentions)
    return is_pair and any(rival.label.intersection(inquiry.kin(word)) for word in direction)


def _is_accounted_for(inquiry: Inquiry, mention: Mention, held: Fact, rival: Fact, gain: float) -> bool:
    """Whether the claim gives the rival's value too, and swapping the two would fit no better."""
    for other in inquiry.mentions:
        if other.start != mention.start and rival in other.facts:
            gain += inquiry.field_fit(held, other) - inquiry.field_fit(rival, other)
            if rival.record is not held.record:
                gain += inquiry.record_fit(held, other) - inquiry.record_fit(rival, other)
            return gain < 2 * _MARGIN
    return False


def _named_rival(inquiry: Inquiry, mention: Mention) -> Fact | None:
    """The field that the claim plainly speaks of, where that holds something else."""
    claimed = {fact for other in inquiry.mentions if other.start != mention.start for fact in other.facts}
    rivals = _rivals(inquiry, mention)
    best = max(reversed(rivals), key=lambda fact: _fit(inquiry, mention, fact), default=None)
    if best is None or best in claimed or mention.value is None:
        return None
    is_alone = sum(rival.record is best.record for rival in rivals) == 1
    is_kind_plain = not isinstance(mention.value, Quantity) or bool(mention.value.unit)
    is_record_named = inquiry.record_fit(best, mention) >= _NAMED
    is_named = inquiry.field_fit(best, mention) >= _NAMED
    fellows = [rival for rival in rivals if rival.keys == best.keys and rival.text != best.text]
    is_record_named &= all(
        inquiry.record_fit(f, mention) < inquiry.record_fit(best, mention) for f in fellows
    )
    if is_named and (is_record_named or not fellows):
        return best
    unexplained = [w for w in inquiry.statement.content if not inquiry.kin(w.stem) and w.stem not in CARRIERS]
    return best if is_alone and is_kind_plain and is_record_named and len(unexplained) <= 1 else None


def _absent(inquiry: Inquiry, mention: Mention) -> Grounding:
    rival = _named_rival(inquiry, mention)
    if rival is not None:
        return _wrong(inquiry, mention, rival, "")
    return Grounding(mention, "missing", Finding("unsupported", f"{mention.text} is not in the evidence"))


def _wrong(inquiry: Inquiry, mention: Mention, rival: Fact, remark: str) -> Grounding:
    """Another value is in its place. That contradicts the claim only if nothing else could be meant."""
    statement = inquiry.statement
    near = [w for w in statement.content if statement.segment(w.start) == statement.segment(mention.start)]
    unknown = [word for word in near if not inquiry.kin(word.stem) and word.stem not in CARRIERS]
    is_sum = bool(statement.stems & SUM) and not rival.label & SUM
    is_sure = len(unknown) <= 1 and not statement.is_negative and not is_sum
    detail = f"says {mention.text}; {rival.describe()}{remark}"
    return Grounding(
        mention, "wrong", Finding("contradicted" if is_sure else "unsupported", detail, (rival,))
    )
